"""Reading a picture back."""


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def color_bars(ax):
    """The range of each colour bar, by its title."""
    return {bar.get_xlabel(): bar.get_xlim() for bar in ax.figure.axes if bar is not ax}
