"""What stands above the linked view: the headline, the caveats, and their remedies."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ggm_core.estimation.fit import Fit
from ggm_core.export.record import caveats, headline
from ggm_core.figures.naming import shortened
from ggm_core.statistics.checks import Finding
from ggm_core.ui import controls
from ggm_core.ui.study.state import study
from ggm_core.ui.words import literal, say, t

Remedies = dict[str, Callable[[], None]]
"""What each button does, by its label."""

_INSTEAD = {
    "check.skew": {"correlation": "npn"},
    "check.outliers": {"correlation": "npn"},
    "sample.indefinite_polychoric": {"correlation": "spearman"},
    "sample.indefinite_pairwise": {"missing": "em"},
}
_MOST_BUTTONS = 3


def show_notices(fit: Fit) -> None:
    with st.container(key="numbers-headline"):
        say(headline(fit), tone="lead")
    if notes := caveats(fit):
        with controls.row(vertical_alignment="center", gap="xsmall", key="notes"):
            # What bears on the statistics comes last in the list, and should be read first.
            say(*reversed(notes), tone="note")
            if study().up_to_date:
                buttons(dict(list(_remedies(fit).items())[:_MOST_BUTTONS]), "note")


def buttons(remedies: Remedies, place: str) -> None:
    for label, action in remedies.items():
        st.button(label, on_click=action, key=f"{place}-{label}")


def remedy_for(finding: Finding) -> Remedies:
    if finding.drop:
        return {t("remedy.drop"): partial(study().use, list(finding.drop), False)}
    return _switch(dict(finding.settings))


def _switch(settings: dict[str, str]) -> Remedies:
    return {
        t("remedy.use", choice=t(f"statistics.name.{value}")): partial(study().choose, **settings)
        for value in settings.values()
    }


def _remedies(fit: Fit) -> Remedies:
    work, remedies = study(), Remedies()
    for notice in fit.notices:
        remedies |= _switch(_INSTEAD.get(notice.code, {}))
        if (file := work.table_file) and notice.code.endswith(("code_found", "code_suspected")):
            option, code = (
                "not_missing" if notice.code.endswith("found") else "missing_codes",
                notice.details["value"],
            )
            remedies[t(f"remedy.{option}", code=code)] = partial(
                file.options.update, {option: (*file.options[option], code)}
            )
    if (table := work.table) and (file := work.table_file) and any(scale.suggested for scale in table.scales):
        remedies[t("remedy.orders")] = partial(file.options.update, suggested_orders=True)
    for column in table.columns if table else ():
        if column.usable and not column.used and column.name not in (*work.used, *fit.settings.covariates):
            remedies[t("remedy.bring_back", name=literal(shortened(column.name, 14)))] = partial(
                work.use, [column.name]
            )
    return remedies
