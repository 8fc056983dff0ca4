"""The linked view of the visitor's fit, with a live λ for the lasso and clickable edges for a given graph."""

from dataclasses import replace
from typing import Any

from ggm_core.estimation.fit import Fit
from ggm_core.estimation.missed_edges import missed_edges
from ggm_core.estimation.path import STEPS, Path, trace_path
from ggm_core.figures import panels, theme
from ggm_core.figures.naming import labels_for
from ggm_core.figures.path import weights_panel
from ggm_core.solvers.lasso.ebic import penalty_grid
from ggm_core.study.picture import Picture
from ggm_core.ui.board import Slider, send_frames
from ggm_core.ui.linked import chosen_pairs, show_model
from ggm_core.ui.session import remembered
from ggm_core.ui.shell import progress_bar
from ggm_core.ui.study.state import study
from ggm_core.ui.words import language, t

BOARD = "estimate"
LASSOS = ("ebicglasso", "glasso")
MOST_SWEPT = 100
"""With more variables than this, frames would be too large to send, and λ acts on release."""


def show_fit(picture: Picture) -> None:
    fit, lang = picture.fit, language()
    drawn = remembered("linked", (picture, lang), lambda: picture.panels(lang))
    rows = remembered("adjusted", fit.sample, lambda: fit.sample.rows.adjusted() if fit.sample.rows else None)
    board: dict[str, Any] = {"on_reset": study().lay_out_afresh}
    if fit.settings.method == "given":
        drawn, board["on_pick"] = drawn | {"pair": _test_panel(fit)}, lambda names, _: _toggle(picture, names)
        chosen_pairs().pop(BOARD, None)
    elif _slides(fit):
        board["slider"] = _slider(picture)
        if len(fit.model.names) <= MOST_SWEPT:
            drawn = drawn | {"pair": weights_panel(path_of(fit), fit.penalty, lang)}
    show_model(BOARD, fit.model, rows, drawn, **board)


def send_sweep(picture: Picture) -> None:
    """The picture at each λ of the path. It goes last on the page, so that nothing waits for it."""
    fit, lang = picture.fit, language()
    if not _slides(fit) or len(fit.model.names) > MOST_SWEPT:
        return
    path, slider = path_of(fit), _slider(picture)

    def frames() -> str:
        drawn, places = list[panels.Panels](), path.penalties.tolist()
        with progress_bar(t("path.working")) as progress:
            for penalty in (stops := _stops(fit)):
                progress(len(drawn) / len(stops))
                model = (
                    path.model(places.index(penalty), fit.sample) if penalty in places else _anchor(fit).model
                )
                frame = replace(picture, fit=replace(fit, model=model), positions=picture.spring)
                drawn.append(frame.panels(lang) | {"pair": weights_panel(path, penalty, lang)})
        return panels.sweep(drawn)

    send_frames(BOARD, slider, remembered("sweep", slider.stamp, frames))


def path_of(fit: Fit) -> Path:
    gamma = study().choices.own["ebicglasso"]["gamma"]
    with progress_bar(t("path.working")) as progress:
        return remembered("path", (fit.sample, gamma), lambda: trace_path(fit.sample, gamma, progress))


def _slides(fit: Fit) -> bool:
    """A result that stands in for a failed one may be of other data, whose λ would mean nothing now."""
    work = study()
    return fit.settings.method in LASSOS and work.laid_out is work.table


def _grid(fit: Fit) -> list[float]:
    swept = len(fit.model.names) <= MOST_SWEPT
    return list((path_of(fit).penalties if swept else penalty_grid(fit.sample.correlation, STEPS)).tolist())


def _anchor(fit: Fit) -> Fit:
    """The latest fit whose λ is not a step of the path. It stays on the slider, to be come back to."""
    latest = remembered("anchor", fit.sample, lambda: [fit])
    if fit.penalty not in _grid(fit):
        latest[0] = fit
    return latest[0]


def _stops(fit: Fit) -> list[float]:
    own = _anchor(fit).penalty or 0.0
    others = (penalty for penalty in _grid(fit) if penalty == fit.penalty or abs(penalty - own) > 1e-9 * own)
    return sorted({own, *others})


def _slider(picture: Picture) -> Slider:
    fit, work = picture.fit, study()
    stops = _stops(fit)

    def slide(index: int) -> None:
        work.choices.fix_penalty(stops[index])
        work.held = picture.spring
        chosen_pairs().pop(BOARD, None)

    look = (picture.view, picture.size, picture.colour, *picture.groups.items(), *picture.spring.items())
    stamp = str(hash((fit.sample, *stops, look, language())))
    return Slider(
        t("path.slider"),
        [f"{penalty:.3g}" for penalty in stops],
        stops.index(fit.penalty or 0.0),
        stamp,
        slide,
    )


def missed(fit: Fit) -> list[tuple[str, str, float]]:
    return remembered("missed", fit, lambda: missed_edges(fit))


def _test_panel(fit: Fit) -> panels.Panel:
    short = dict(zip(fit.model.names, labels_for(fit.model.names, 12), strict=True))
    worst = [[f"{short[a]} — {short[b]}", theme.fixed(drop, 1)] for a, b, drop in missed(fit)[:3]]
    rows = [["", t("given.drop")], *worst] if worst else []
    verdict = fit.summary[-1].text(language()) if len(fit.summary) > 1 else ""
    return panels.readout(
        t("given.title"),
        rows,
        verdict,
        "plain" if fit.p_value is None else "no" if fit.p_value < 0.05 else "yes",
    )


def _toggle(picture: Picture, names: list[str]) -> None:
    """An edit made in sight of the data is a choice made from them."""
    work = study()
    if len(names) == 2:
        store = work.choices.own["given"]
        others = tuple(edge for edge in store["graph"] if set(edge) != set(names))
        store.update(
            graph=others if len(others) < len(store["graph"]) else (*others, tuple(names)),
            graph_from_data=True,
        )
        work.held, work.refusal = picture.spring, None
