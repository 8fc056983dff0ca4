"""What the stability and comparison pages share: the data they work on, and starting and stopping a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from ggm_core.estimation.fit import Fit
from ggm_core.study.picture import Picture
from ggm_core.ui import controls, routes
from ggm_core.ui.jobs import WORKERS, Job
from ggm_core.ui.session import session_value
from ggm_core.ui.study import source
from ggm_core.ui.study.pipeline import current_picture
from ggm_core.ui.study.state import study
from ggm_core.ui.words import say, t

COUNTS = (100, 250, 500, 1000, 2500, 5000)


def picture_or_examples(page: str, examples: tuple[str, ...]) -> Picture | None:
    with st.container():
        picture = current_picture()
    if not picture:
        say(t(f"{page}.invite"), tone="lead")
        source.example_cards(examples)
        with controls.row(key="ways"):
            routes.link("estimate", t("home.estimate"), icon=":material/upload:")
    return picture


def describe(fit: Fit) -> str:
    settings = fit.settings
    parts = [t(f"method.name.{settings.method}"), t(f"statistics.name.{settings.correlation}")]
    return " · ".join([fit.data.name, *parts, *[t("statistics.adjusted")] * bool(settings.covariates)])


def run_controls(kind: str, subject: object, label: str, work: Callable[..., Any]) -> Job | None:
    """``work`` takes the count and the seed, with ``workers`` and ``progress`` by name."""
    store, job = session_value("resampling", lambda: {"count": 1000, "seed": 0}), study().job(kind, subject)
    running = bool(job and job.running)

    def start() -> None:
        count, seed = store["count"], store["seed"]
        study().jobs[kind] = Job(
            subject, lambda progress: work(count, seed, workers=WORKERS, progress=progress)
        )

    bare: dict[str, Any] = controls.BARE | {"disabled": running}
    controls.label(label)
    controls.menu(label, store, "count", COUNTS, width=95, **bare)
    controls.label(t("job.seed"))
    controls.bound(st.number_input, t("job.seed"), store, "seed", 0, 10**9, step=1, width=70, **bare)
    if running:
        st.button(t("job.stop"), icon=":material/stop:", on_click=study().drop_job, args=(kind,))
    else:
        st.button(t("job.run"), icon=":material/play_arrow:", type="primary", on_click=start)
    return job


@contextmanager
def following(job: Job | None) -> Iterator[Any]:
    """Gives the job's result, if it has one. Otherwise the page is drawn, and then waits with a bar."""
    slot, waiting = st.empty(), bool(job and job.running)
    if job and not waiting:
        with slot:
            job.explain_failure()
    yield job.result if job and not waiting else None
    if job and waiting:
        job.follow(slot)
