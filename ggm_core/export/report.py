"""One HTML file that needs no network: the linked view, the tables, the methods and the code.

It holds matrices and summaries, and no row of the data.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from string import Template
from typing import Any

from ggm_core.analysis.bootstrap import Bootstrap
from ggm_core.analysis.case_dropping import CaseDropping
from ggm_core.analysis.comparison import Comparison
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.missed_edges import missed_edges
from ggm_core.export import record, results
from ggm_core.export.script import Extra, script
from ggm_core.export.sources import citations
from ggm_core.figures import comparison, panels, stability
from ggm_core.figures.board import WEB, board_data, libraries
from ggm_core.figures.centrality import centrality_panel, list_height
from ggm_core.figures.linked import GRID
from ggm_core.figures.pair import explanation
from ggm_core.study.picture import Picture, as_picture
from ggm_core.text import Message, translate

_MOST_ROWS = 2000
_EVERY_PAIR_UP_TO = 100


def report(subject: Fit | Picture, *extras: Extra, language: str = "en") -> str:
    """``extras`` are results of ``bootstrap``, ``case_dropping`` or ``compare`` on the same fit."""
    picture = as_picture(subject)
    page = _Page(language)
    body = "\n".join(
        [
            *_findings(page, picture),
            *(part for extra in extras for part in _extra(page, picture, extra)),
            *_methods(page, picture, extras),
        ]
    )
    modules = {
        f"ggm/{file.name}": _address(file.read_text("utf-8").replace('from "./', 'from "ggm/').encode())
        for file in sorted(WEB.glob("*.js"))
    }
    return Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
        language=language,
        title=escape(translate("report.title", language, file=picture.fit.data.name)),
        style=(WEB / "board.css").read_text("utf-8"),
        body=body,
        libraries="\n".join(
            f'<script src="{_address(file.read_bytes())}"></script>' for file in libraries().values()
        ),
        modules=_json({"imports": modules}),
        boards=_json(page.boards),
    )


class _Page:
    """Makes the pieces of HTML, with every text escaped, and collects the boards' data."""

    def __init__(self, language: str) -> None:
        self.language, self.boards = language, list[dict[str, Any]]()

    def heading(self, key: str) -> str:
        return f"<h2>{escape(translate(key, self.language))}</h2>"

    def paragraph(self, messages: Iterable[Message], kind: str = "") -> str:
        text = " ".join(message.discreet().text(self.language) for message in messages)
        return f'<p class="{kind}">{escape(text)}</p>' if text else ""

    def table(self, table: results.Table) -> str:
        def row(tag: str, cells: Iterable[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        shown = replace(table, rows=table.rows[:_MOST_ROWS])
        rows = "\n".join(
            [row("th", table.headings(self.language)), *(row("td", cells) for cells in shown.texts())]
        )
        cut = [Message("report.first_rows", {"shown": _MOST_ROWS, "count": len(table.rows)})] * (
            shown != table
        )
        return f'<div class="table"><table>{rows}</table></div>{self.paragraph(cut)}'

    def board(self, drawn: panels.Panels, grid: panels.Grid, **more: Any) -> str:
        name = f"board-{len(self.boards)}"
        self.boards.append(board_data(name, drawn, grid, self.language) | more)
        return f'<div id="{name}" class="board"></div>'


def _findings(page: _Page, picture: Picture) -> Iterator[str]:
    fit, language, names = picture.fit, page.language, picture.fit.model.names
    yield page.paragraph([record.headline(fit)], "lead")
    yield page.paragraph(record.caveats(fit), "note")
    pairs = (
        combinations(names, 2)
        if len(names) <= _EVERY_PAIR_UP_TO
        else (edge[:2] for edge in fit.edges[:_MOST_ROWS])
    )
    sentences = [[a, b, explanation(fit.model, (a, b), True).text(language)] for a, b in pairs]
    pair = panels.plot(translate("pair.title", language), None, translate("pair.invite", language))
    yield page.board(picture.panels(language) | {"pair": pair}, GRID, sentences=sentences)
    yield page.heading("estimate.tab.edges") + page.table(results.tests_table(fit) or results.edge_table(fit))
    if fit.settings.method == "given":
        yield page.heading("given.missed") + page.table(results.missed_table(missed_edges(fit)))
    yield page.heading("estimate.tab.centrality")
    grid = panels.Grid(("centrality",), (1,), (list_height(len(names)),))
    yield page.board({"centrality": centrality_panel(names, picture.measures, language)}, grid)
    yield page.table(results.centrality_table(picture))


def _extra(page: _Page, picture: Picture, extra: Extra) -> Iterator[str]:
    language = page.language
    if isinstance(extra, Bootstrap):
        yield page.heading("stability.part.edges") + page.paragraph(record.bootstrap_account(extra))
        yield page.board(stability.frequency_panels(extra, picture, language), stability.FREQUENCY)
        yield page.board(*stability.interval_board(extra, language))
        yield page.table(results.bootstrap_table(extra))
    elif isinstance(extra, CaseDropping):
        yield page.heading("stability.part.centrality") + page.paragraph(record.dropping_account(extra))
        yield page.board(stability.dropping_panels(extra, language), stability.DROPPING)
    else:
        yield page.heading("page.compare") + page.paragraph(record.comparison_account(extra))
        yield page.board(
            comparison.comparison_panels(extra.groups, extra, picture, language), comparison.GRID
        )
        yield page.table(results.comparison_table(extra.groups, extra))


def _methods(page: _Page, picture: Picture, extras: tuple[Extra, ...]) -> Iterator[str]:
    fit = picture.fit
    chosen = {
        name: value for name, value in fit.settings.in_force().items() if name not in ("graph", "covariates")
    }
    software = {
        "version": version("ggm-dashboard"),
        "settings": ", ".join(f"{k} = {v}" for k, v in chosen.items()),
    }
    groups = Message("report.given_communities" if picture.colour == "given" else "report.found_communities")
    told = [*record.account(fit), *fit.sample.notices, *fit.warnings, Message("report.centrality"), groups]
    yield page.heading("report.methods") + page.paragraph([*told, Message("report.software", software)])
    topics = ["centrality", "bridge", *["louvain"] * (picture.colour != "given")]
    topics += ["em" for notice in fit.sample.notices if notice.code == "sample.em"]
    for extra in extras:
        topics += ["comparison", "maximum"] if isinstance(extra, Comparison) else ["stability"]
    yield (
        "<ul>"
        + "".join(f"<li>{escape(source)}</li>" for source in citations(fit.settings, *topics))
        + "</ul>"
    )
    yield page.heading("report.code") + page.paragraph([Message("report.code_about")])
    yield f'<pre id="code">{escape(script(fit, *extras))}</pre>'


def _address(script: bytes) -> str:
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(script).decode()


def _json(value: Any) -> str:
    """Safe inside a script element, whatever the names hold."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace(
        "<", "\\u003c"
    )
