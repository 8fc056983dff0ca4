"""What every file format is turned into: columns of raw cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from ggm_core.data.layout import FileLayout
from ggm_core.reading.cells.kinds import Cells, Indices
from ggm_core.text import Message


@dataclass(frozen=True, eq=False)
class RawSheet:
    """A whole sheet or text file. The table is somewhere in it."""

    columns: Sequence[Cells]
    layout: FileLayout
    notices: tuple[Message, ...] = ()
    widths: Indices | None = None
    """The number of fields on each line of a text file, if they differ."""

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[str]:
        return [cells.at(index) for cells in self.columns]


@dataclass(frozen=True, eq=False)
class RawTable:
    """The data rows alone, under their names."""

    names: Sequence[str]
    """As typed; empty where the header is."""
    columns: Sequence[Cells]
    rows: Indices
    """Each row's number in the file, from 1."""
    layout: FileLayout
    notices: tuple[Message, ...] = ()
    beside: frozenset[int] = frozenset()
    """The columns that belong to notes or to another table."""
