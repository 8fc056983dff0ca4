"""The linked view of a fit, and the menu that sets how any linked view is shown."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from ggm_core.figures.linked import CHOICES, GRID, View
from ggm_core.figures.pair import pair_panel
from ggm_core.figures.panels import Panels
from ggm_core.model.arrays import Array
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Edge
from ggm_core.ui import controls
from ggm_core.ui.board import show_board
from ggm_core.ui.session import remembered, session_value
from ggm_core.ui.words import language, t


def data_view() -> dict[str, Any]:
    return session_value("view", lambda: asdict(View()))


def view_menu(store: controls.Store, fields: Sequence[str] = tuple(CHOICES)) -> None:
    with st.popover(t("view.menu"), icon=":material/tune:"):
        for field in fields:
            controls.choice(
                t(f"view.{field}_label"), store, field, CHOICES[field], lambda v: t(f"view.choice.{v}")
            )


def valid_pair(pair: Sequence[str] | None, model: Gaussian) -> Edge | None:
    return (pair[0], pair[1]) if pair and len(pair) == 2 and set(pair) <= set(model.names) else None


def show_model(name: str, model: Gaussian, rows: Array | None, panels: Panels, **board: Any) -> None:
    """A fitted model's ``panels``, and the explanation of the pair last clicked.

    Until a pair is clicked, a panel called "pair" in ``panels`` has its place. A second click lets go.
    """
    lang, chosen = language(), chosen_pairs()
    pair = valid_pair(chosen.get(name), model)

    def pick(names: list[str], _panel: str) -> None:
        if len(names) == 2:
            chosen[name] = [] if set(names) == set(chosen.get(name, ())) else names

    if pair or "pair" not in panels:
        explained = remembered("pair", (model, pair, lang), lambda: pair_panel(model, pair, lang, rows, True))
        panels = panels | {"pair": explained}
    show_board(name, panels, GRID, selected=pair, **{"on_pick": pick, **board})


def chosen_pairs() -> dict[str, list[str]]:
    """The pair last clicked, by board."""
    return session_value("pairs", dict)
