"""The recovery lab: sample from a known graph, estimate it, and compare."""

from dataclasses import replace

import numpy as np
import streamlit as st

from ggm_core.lessons.links import settings_link
from ggm_core.lessons.recovery import (
    CURVE_SIZES,
    DRAWS,
    FIELDS,
    METHODS,
    SIZES,
    Experiment,
    curve_point,
    frames_of,
    panels_of,
    truth_of,
)
from ggm_core.lessons.recovery_panels import CURVES, GRID, curve_panels
from ggm_core.model.arrays import Array
from ggm_core.study import edits
from ggm_core.ui import controls, routes, shell
from ggm_core.ui.board import Slider, send_frames, show_board
from ggm_core.ui.lecture import prose, sharing
from ggm_core.ui.session import session_value
from ggm_core.ui.study.state import open_sample
from ggm_core.ui.words import language, say, t

store = sharing.lab_settings("recovery", FIELDS)
compared = session_value("recovery-curves", lambda: {"methods": list(METHODS[:3])})
with shell.heading(routes.title("recovery")):
    sharing.share_menu("recovery", settings_link(store))
with controls.row(vertical_alignment="center", gap="xsmall"):
    controls.choice(
        t("recovery.kind"),
        store,
        "kind",
        FIELDS["kind"].options,
        lambda kind: t(f"recovery.choice.{kind}"),
        **controls.BARE,
    )
    controls.menu(
        t("lesson.size"),
        store,
        "p",
        FIELDS["p"].options,
        lambda p: t("lesson.nodes", count=p),
        width=120,
        **controls.BARE,
    )
    controls.menu(
        t("method.label"),
        store,
        "method",
        METHODS,
        lambda name: t(f"method.name.{name}"),
        key="lab-method",
        width=190,
        **controls.BARE,
    )
    st.button(
        t("recovery.again"),
        icon=":material/casino:",
        on_click=lambda: store.update(draw=(store["draw"] + 1) % 1000),
    )
with st.container(key="instruction"):
    prose.instruction([t("recovery.lead")])

experiment = Experiment(**store, language=language())
whole = replace(experiment, n=SIZES[0])
slider = Slider(
    t("recovery.n"),
    list(map(str, SIZES)),
    SIZES.index(store["n"]),
    str(hash(whole)),
    lambda index: store.update(n=SIZES[index]),
)
with st.container(), st.spinner(t("estimate.working")):
    drawn = panels_of(experiment)
show_board("recovery", drawn, GRID, slider=slider)
send_frames("recovery", slider, frames_of(whole))

st.subheader(t("recovery.curves"), anchor=False)
with controls.row(vertical_alignment="center"):
    controls.bound(
        st.pills, t("recovery.curves"), compared, "methods", METHODS, selection_mode="multi", **controls.BARE
    )
    say(t("recovery.curves_about", draws=DRAWS), tone="quiet")
chosen, points = [method for method in METHODS if method in compared["methods"]], list[Array]()
with shell.progress_bar(t("recovery.working")) as progress:
    for method in chosen:
        for n in CURVE_SIZES:
            progress(len(points) / len(chosen) / len(CURVE_SIZES))
            points.append(curve_point(store["kind"], store["p"], method, n))
curves = dict(zip(chosen, np.reshape(points, (-1, len(CURVE_SIZES), 3)), strict=True))
show_board("curves", curve_panels(CURVE_SIZES, curves, store["p"], language()), CURVES)
if st.button(t("recovery.send"), icon=":material/arrow_forward:"):
    truth, _ = truth_of(store["kind"], store["p"])
    open_sample(truth.sample(store["n"], store["draw"]), truth.names, edits.method(store["method"]))
