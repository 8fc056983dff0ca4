"""The bundled tables. NOTICE.md, beside them, gives their sources and terms."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from ggm_core.data.dataset import Dataset
from ggm_core.data.read import read_table
from ggm_core.errors import GGMError

EXAMPLES = ("marks", "frets", "wine", "bfi", "gene_expression")
_FILES = {"bfi": "bfi_gender"}


def example_bytes(name: str) -> bytes:
    """The example as a CSV file."""
    if name not in EXAMPLES:
        raise GGMError("unknown_example", name=name, known=EXAMPLES)
    return Path(__file__).with_name(f"{_FILES.get(name, name)}.csv").read_bytes()


@cache
def load_example(name: str) -> Dataset:
    """The example, read like any other file.

    >>> load_example("marks").names
    ('mechanics', 'vectors', 'algebra', 'analysis', 'statistics')
    """
    return replace(read_table(example_bytes(name), name=f"{name}.csv"), example=name)
