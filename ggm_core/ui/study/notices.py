"""What stands above the linked view: the headline, the caveats, and their remedies."""

from collections.abc import Mapping

import streamlit as st

from ggm_core.estimation.fit import Fit
from ggm_core.export.record import caveats, headline
from ggm_core.figures.naming import shortened
from ggm_core.statistics.checks import Finding
from ggm_core.study import edits
from ggm_core.study.study import Edit
from ggm_core.ui import controls
from ggm_core.ui.study.state import Open
from ggm_core.ui.words import literal, say, t

Remedies = dict[str, Edit]
"""What each button does, by its label."""

_INSTEAD = {
    "check.skew": {"correlation": "npn"},
    "check.outliers": {"correlation": "npn"},
    "sample.indefinite_polychoric": {"correlation": "spearman"},
    "sample.indefinite_pairwise": {"missing": "em"},
}
# More would push the notes onto a third line.
_MOST_BUTTONS = 3


def show_notices(work: Open, fit: Fit) -> None:
    with st.container(key="numbers-headline"):
        say(headline(fit), tone="lead")
    if notes := caveats(fit):
        with controls.row(vertical_alignment="center", gap="xsmall", key="notes"):
            # What bears on the statistics comes last in the list, and should be read first.
            say(*reversed(notes), tone="note")
            buttons(work, dict(list(_remedies(work, fit).items())[:_MOST_BUTTONS]), "note")


def buttons(work: Open, remedies: Remedies, place: str) -> None:
    for label, edit in remedies.items():
        work.button(label, f"{place}-{label}", edit)


def remedy_for(finding: Finding) -> Remedies:
    return {t("remedy.drop"): edits.use(finding.drop, False)} if finding.drop else _switch(finding.settings)


def _switch(settings: Mapping[str, str]) -> Remedies:
    return {
        t("remedy.use", choice=t(f"statistics.name.{value}")): edits.shared(**settings)
        for value in settings.values()
    }


def _remedies(work: Open, fit: Fit) -> Remedies:
    remedies, table = Remedies(), work.table or fit.data
    for notice in fit.notices:
        remedies |= _switch(_INSTEAD.get(notice.kind, {}))
        # A saved analysis cannot be read again, and its notices have no codes.
        if notice.code.endswith(("code_found", "code_suspected")):
            option = "not_missing" if notice.code.endswith("found") else "missing_codes"
            code = notice.details["value"]
            remedies[t(f"remedy.{option}", code=code)] = edits.reading_also(option, code)
    if work.rereadable and any(scale.suggested for scale in table.scales):
        remedies[t("remedy.orders")] = edits.reading(suggested_orders=True)
    for column in table.columns:
        if (
            column.usable
            and not column.used
            and column.name not in (*work.study.used, *fit.settings.covariates)
        ):
            remedies[t("remedy.bring_back", name=literal(shortened(column.name, 14)))] = edits.use(
                [column.name]
            )
    return remedies
