"""What a command was asked to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

ALL_COLUMNS = "*"  # in place of a column's name: every column that has no other use


@dataclass(frozen=True)
class Request:
    """The input files and the options that say how to read them, each under the option's name."""

    paths: Sequence[Path]  # several only if they are bibliographies

    # What kind of file it is, and how it was saved.
    format: str | None = None
    citations: Literal["both", "cocitation", "coupling"] | None = None
    separator: str | None = None
    sheet: str | None = None
    encoding: str = "utf-8-sig"  # the library's default, which to import would load numpy

    # What a table's columns are for.
    link: Sequence[str] = ()
    text: Sequence[str] = ()
    feature: Sequence[str] = ()
    id: str | None = None
    rows: Literal["nodes", "hyperedges"] = "nodes"
    weight: Sequence[tuple[str, float]] = ()
    split: Sequence[str] = ()
    decimal: Literal["point", "comma"] | None = None

    # The known labels.
    label: str | None = None
    labels: Sequence[Path] = ()
    labels_encoding: str | None = None
    missing: Sequence[str] = ()
    keep_case: bool = False
    multilabel: bool | None = None  # None leaves it to what the labels show

    @property
    def path(self) -> Path:
        """The first input file."""
        return self.paths[0]

    @property
    def name(self) -> str:
        """What a message calls the input."""
        return self.path.name if len(self.paths) == 1 else f"{len(self.paths)} files"

    @property
    def label_column(self) -> str | None:
        """The column of labels that the input must have. With --labels, those files may have it."""
        return None if self.labels else self.label

    @property
    def decimal_mark(self) -> str | None:
        return {"point": ".", "comma": ",", None: None}[self.decimal]

    @property
    def names_labels(self) -> bool:
        return bool(self.label or self.labels)

    @property
    def relates_rows(self) -> bool:
        """Whether any column is named by which a table's rows can be compared."""
        return bool(self.link or self.text or self.feature)

    @property
    def named_columns(self) -> list[str]:
        """The columns that the input's header must have."""
        names = [*self.link, *self.text, *self.feature, self.id, self.label_column]
        return [name for name in names if name and name != ALL_COLUMNS]

    @property
    def table_options(self) -> list[str]:
        """The options that were given and that only a table has a use for."""
        values = {
            "--link": self.link,
            "--weight": self.weight,
            "--text": self.text,
            "--id": self.id,
            "--split": self.split,
            "--decimal": self.decimal,
            "--rows": self.rows != "nodes",
        }
        return [option for option, value in values.items() if value]


def as_separator(text: str) -> str:
    """The separator that a name such as "tab", which is easier to type in a shell, stands for."""
    return {"tab": "\t", "\\t": "\t", "space": " ", "\\n": "\n"}.get(text, text)
