"""What a command has to tell, for people and for scripts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Summary:
    """Each finding is kept twice: as a line of text, and as named facts for ``--json``."""

    lines: list[str] = field(default_factory=list)
    facts: dict[str, object] = field(default_factory=dict)

    def say(self, line: str, **facts: object) -> None:
        """Add a line, and the facts that it states."""
        self.lines.append(line)
        self.record(**facts)

    def record(self, **facts: object) -> None:
        """Add facts that need no line."""
        self.facts.update(facts)

    def record_table(self, name: str, table: pd.DataFrame) -> None:
        """Add a table as one fact, a list of its rows."""
        from hypergraph_ssl.cli.json_rows import json_rows

        self.facts[name] = json_rows(table)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)
