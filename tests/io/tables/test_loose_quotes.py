import pytest

import hypergraph_ssl as hs


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.txt").write_bytes(text.encode())
        return hs.read_table(tmp_path / "a.txt").to_numpy().tolist()

    return read


@pytest.mark.parametrize(
    "cell", ['On "Water"', '"Wet" rivers', 'The "wet", "dry" and', 'A 5" pipe']
)
def test_quotation_marks_that_are_not_doubled(read, cell):
    text = f'"Title",Authors,Year\n"{cell}",Ito,"2007"\n"Two\nlines, ""right""",Wen,\n'
    assert read(text) == [[cell, "Ito", "2007"], ['Two\nlines, "right"', "Wen", None]]


@pytest.mark.parametrize("row", ['"a "b","c" d",Ito,2007', '"open,"Ito",2007', '"a "b" c",Ito'])
def test_they_never_shift_a_column(read, row):
    with pytest.raises(ValueError, match=r"Line 3 of a.txt"):
        read(f'Title,Authors,Year\n"On "Water"",Wen,2001\n{row}\n')


def test_rows_that_end_in_a_tab_and_quote_nothing(read):
    text = 'AU\tTI\r\nIto, K\t"Wet" rivers\t\r\nWen, L\tLakes\t\r\n'
    assert read(text) == [["Ito, K", '"Wet" rivers'], ["Wen, L", "Lakes"]]
