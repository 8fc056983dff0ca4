"""The arguments that ``estimate``, ``stability`` and ``compare`` share, and what they lead to."""

import argparse
import csv
import json
import sys
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ggm_core.errors import GGMError
from ggm_core.text import LANGUAGES, Message

# The estimators are imported when a command runs, so that plain ``ggm`` and ``--help`` start quickly.
if TYPE_CHECKING:
    from ggm_core.export.results import Table
    from ggm_core.export.script import Extra
    from ggm_core.study.picture import Picture


def listed(text: str) -> list[str]:
    """Items between commas. One that holds a comma goes in double quotes."""
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a table (text, Excel or SPSS), a matrix, or a saved analysis")
    add = parser.add_argument_group("method").add_argument
    add("--method", help="auto (default), ebicglasso, glasso, test, shrinkage or full")
    add("--penalty", type=float, metavar="L", help="glasso's lambda; implies --method glasso")
    add("--selection", help="how glasso chooses lambda: cv (default) or stars")
    add("--gamma", type=float, help="of the extended BIC (default: 0.75 for auto, 0.5 for ebicglasso)")
    add("--correction", help="for test: holm (default), bh or none")
    add("--alpha", type=float, help="for test (default: 0.05)")
    add("--graph", metavar="EDGES.csv", help="fit and test this graph (columns source,target)")
    add("--seed", type=int, help="for everything that is random (default: 0)")
    add = parser.add_argument_group("data").add_argument
    add("--columns", type=listed, metavar="A,B", help="the variables to use")
    add("--covariates", type=listed, metavar="A,B", help="condition on these without drawing them")
    add("--missing", help="em (default), pairwise or listwise")
    add("--correlation", help="pearson (default), spearman, npn or polychoric")
    add("--n", type=int, help="the sample size behind a covariance or correlation matrix")
    add = parser.add_argument_group("correcting how the file is read").add_argument
    add("--sheet")
    add("--encoding", help="such as utf-8, gb18030 or cp1252")
    add("--separator", help="comma, semicolon, tab, bar, space or one character")
    add("--decimal", help=". or ,")
    add("--header-row", type=int, metavar="ROW", help="counted from 1; 0 for none")
    add("--first-row", type=int, metavar="ROW")
    add("--last-row", type=int, metavar="ROW")
    add("--kind", help="rows or matrix")
    add(
        "--missing-codes",
        type=listed,
        metavar="A,B",
        help="more values that mean missing: --missing-codes=-1,9",
    )
    add("--not-missing", type=listed, metavar="A,B", help="values that are real: --not-missing=-99")
    add(
        "--order",
        type=listed,
        action="append",
        dest="word_orders",
        metavar="LOW,HIGH",
        help="of answers in words; may be repeated",
    )
    add("--suggested-orders", action="store_true", default=None, help="score words on well-known scales")
    add("--ordinal", type=listed, metavar="A,B", help="columns that are ordered answers")
    add("--continuous", type=listed, metavar="A,B", help="columns that are not")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print every result as JSON")
    add("--report", nargs="?", const="report.html", metavar="FILE.html", help="write a self-contained report")
    add(
        "--communities",
        metavar="FILE",
        help="colour nodes: 'found', or a file with columns variable,community",
    )
    add("--node-size", metavar="MEASURE", help="such as strength or predictability")
    add("--lang", choices=LANGUAGES, default=argparse.SUPPRESS, help="the language of messages and reports")


def declare_resampling(parser: argparse.ArgumentParser, count: str) -> None:
    declare(parser)
    parser.add_argument(f"--{count}", type=int, default=1000, metavar="N", help="default: 1000")
    parser.add_argument(
        "--workers", type=int, default=-1, metavar="N", help="processes (default: one for each core)"
    )


def picture_of(options: argparse.Namespace) -> "Picture":
    """Reads the file and estimates its graph. A saved analysis is refitted only if an option changes it."""
    from ggm_core.data.options import ReadOptions
    from ggm_core.estimation.estimate import fit_with
    from ggm_core.estimation.settings import Settings
    from ggm_core.reading.pairs import read_communities, read_edges
    from ggm_core.reading.read import file_contents, read_table
    from ggm_core.study.picture import Picture
    from ggm_core.study.saved import is_analysis, open_analysis

    _check_outputs(options)
    path, reading, chosen = Path(options.file), _given(options, ReadOptions), _given(options, Settings)
    content, saved = file_contents(path), None
    if is_analysis(path.name, content):
        saved = open_analysis(content)
        for option in reading.keys() - {"columns"}:
            raise GGMError("saved_is_read", option=option)
        data = saved.fit.data.select(options.columns) if options.columns else saved.fit.data
        data = data if options.n is None else data.with_n(options.n)
    else:
        data = read_table(content, options.n, name=path.name, **reading)
    if "graph" in chosen:
        chosen["graph"] = read_edges(file_contents(Path(options.graph)), data.names)
        chosen.setdefault("method", "given")
    if chosen.keys() & {"penalty", "selection"}:
        chosen.setdefault("method", "glasso")
    settings = saved.fit.settings.changed(**chosen) if saved else Settings(**chosen)
    same = saved and settings == saved.fit.settings and data is saved.fit.data
    fit = saved.fit if saved and same else fit_with(data, settings, progress)
    picture = replace(saved, fit=fit) if saved else Picture(fit)
    if options.communities == "found":
        picture = replace(picture, colour="found")
    elif options.communities:
        groups = read_communities(
            file_contents(Path(options.communities)), [column.name for column in data.columns]
        )
        picture = replace(picture, colour="given", groups=groups)
    return replace(picture, size=options.node_size or picture.size)


def progress(fraction: float) -> None:
    if sys.stderr.isatty():
        print(f"{fraction:4.0%}\r" if fraction < 1 else "    \r", end="", file=sys.stderr, flush=True)


def write(path: str | Path, content: bytes) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content)
    except OSError as error:
        raise GGMError("cannot_write", path=str(path), cause=error.strerror) from None


def write_report(options: argparse.Namespace, picture: "Picture", *extras: "Extra") -> None:
    from ggm_core.export.report import report

    if options.report:
        write(options.report, report(picture, *extras, language=options.lang).encode())


def print_json(record: Any) -> None:
    print(json.dumps(record, ensure_ascii=False, allow_nan=False))


def print_text(language: str, messages: Iterable[Message], table: "Table | None") -> None:
    from ggm_core.figures.naming import width

    print(*(message.text(language) for message in messages), sep="\n")
    if table and table.rows:
        rows = [table.headings(language), *table.texts()]
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
        print()
        for row in rows:
            gaps = (" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True))
            print(
                *(
                    cell + gap if k < 2 else gap + cell
                    for k, (cell, gap) in enumerate(zip(row, gaps, strict=True))
                ),
                sep="  ",
            )
        print()


def _given(options: argparse.Namespace, kind: Any) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name, None) for field in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _check_outputs(options: argparse.Namespace) -> None:
    """An output never takes the place of an input, nor a report that of anything but a web page."""
    inputs = {Path(path).resolve() for path in (options.file, options.graph, options.communities) if path}
    outputs = [getattr(options, name, None) for name in ("report", "save")]
    for path in (Path(path) for path in outputs if path):
        if path.resolve() in inputs:
            raise GGMError("output_is_input", path=str(path))
    if options.report and Path(options.report).suffix.lower() not in (".html", ".htm"):
        raise GGMError("report_suffix", path=options.report)
