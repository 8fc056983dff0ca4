"""The bytes that a study is about."""

import csv
import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from ggm_core.data.examples import example_bytes
from ggm_core.model.arrays import Array


@dataclass(frozen=True)
class Source:
    """A file, pasted text, or the bundled ``example`` of that name."""

    name: str
    content: bytes = field(repr=False, compare=False)
    example: str | None = None
    digest: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", hashlib.sha256(self.content).hexdigest())

    @classmethod
    def of_example(cls, name: str) -> "Source":
        return cls(f"{name}.csv", example_bytes(name), name)

    @classmethod
    def of_rows(cls, rows: Array, names: Sequence[str]) -> "Source":
        """Simulated rows as a CSV file, with every digit."""
        text = io.StringIO()
        csv.writer(text).writerows([names, *rows.tolist()])
        return cls("sample.csv", text.getvalue().encode())
