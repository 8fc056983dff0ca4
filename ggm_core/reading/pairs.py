"""Small files of two columns of names: a graph's edges, or the variables' communities or labels."""

import csv
import re
from collections.abc import Sequence

from ggm_core.errors import GGMError
from ggm_core.model.graph import Edge
from ggm_core.reading.cells.spelling import written_number
from ggm_core.reading.formats.decoding import decode
from ggm_core.reading.formats.separator import find_separator, split


def read_edges(raw: bytes, names: Sequence[str]) -> tuple[Edge, ...]:
    r"""The columns ``source`` and ``target``, or else the first two. The header is optional.

    >>> read_edges(b"weight;Source;Target\n1;a;b\n", ["a", "b", "c"])
    (('a', 'b'),)
    """
    rows = _rows(raw, ("source", "target"), names)
    edges = tuple((_variable(a, row, names), _variable(b, row, names)) for row, a, b in rows)
    for (row, _, _), (a, b) in zip(rows, edges, strict=True):
        if a == b:
            raise GGMError("list_loop", row=row, name=a)
    return edges


def read_communities(raw: bytes, names: Sequence[str]) -> dict[str, str]:
    """The columns ``variable`` and ``community``, or else the first two."""
    return {
        _variable(name, row, names): label
        for row, name, label in _rows(raw, ("variable", "community"), names)
    }


def read_labels(raw: bytes, names: Sequence[str]) -> dict[str, str]:
    r"""The columns ``variable`` and ``label``, or else the first two.

    >>> read_labels(b"label,variable\nSad,Did you feel sad?\n", ["Did you feel sad?"])
    {'Did you feel sad?': 'Sad'}
    """
    return {
        _variable(name, row, names): label for row, name, label in _rows(raw, ("variable", "label"), names)
    }


def _rows(raw: bytes, header: tuple[str, str], names: Sequence[str]) -> list[tuple[int, str, str]]:
    text = decode(raw, None)[0] if raw else ""
    lines = (text if re.search("[,;\t]", text) else text.replace("，", ",")).splitlines(keepends=True)
    first = next((line for line in lines if line.strip()), "")
    try:
        # The digits here belong to names such as "Item 2", and must not count as numbers.
        cells = split(lines, find_separator([re.sub(r"\d", "x", first)]))
        rows = [
            (number, [cell.strip() for cell in row])
            for number, row in enumerate(cells, 1)
            if any(map(str.strip, row))
        ]
    except csv.Error:
        rows = []
    if not rows:
        raise GGMError("list_short_row", row=1, columns=header)
    titles, places = [cell.casefold() for cell in rows[0][1]], [0, 1]
    if len(rows) > 1 and all(len(row) == len(titles) + 1 and row[0].isdecimal() for _, row in rows[1:]):
        titles = ["", *titles]  # R's write.table puts nothing above its row names.
    # A matrix repeats its header down its first column. A list of one or two edges may do so by chance.
    if len(rows) > 3 and [row[0] for _, row in rows[1:]] == rows[0][1][-(len(rows) - 1) :]:
        raise GGMError("list_is_matrix", columns=header)
    if set(header) <= set(titles):
        rows, places = rows[1:], [titles.index(title) for title in header]
    elif len(rows) > 1 and not {cell.removeprefix("'") for cell in rows[0][1][:2]} & set(names):
        rows, places = rows[1:], [0, 1] if titles[0] else [1, 2]  # R writes its row names first.
    for number, row in rows:
        if len(row) <= max(places):
            raise GGMError("list_short_row", row=number, columns=header)
    if "weight" in titles:
        at = titles.index("weight")
        rows = [(number, row) for number, row in rows if at >= len(row) or written_number(row[at]) != 0]
    return [(number, row[places[0]], row[places[1]]) for number, row in rows]


def _variable(cell: str, row: int, names: Sequence[str]) -> str:
    """Exports put an apostrophe before a name that a spreadsheet would run as a formula."""
    for name in (cell, cell.removeprefix("'")):
        if name in names:
            return name
    raise GGMError("list_unknown_variable", row=row, name=cell, known=names)
