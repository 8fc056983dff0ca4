"""What happens once for the whole server."""

import asyncio
import gc
import multiprocessing
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from streamlit import config, net_util, runtime
from streamlit.runtime.state import SessionState


def _prepare() -> None:
    """What the first page needs, done while the browser is still loading Streamlit's own scripts."""
    from ggm_core.figures.linked import View, arrange
    from ggm_core.lessons.catalogue import textbook
    from ggm_core.ui import assets

    arrange(textbook("marks").model, View())
    assets.prepare()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Streamlit would ask a web service for this machine's address whenever a foreign page called it.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    threading.Thread(target=_prepare, daemon=True).start()
    sweeper = asyncio.create_task(_forget_those_who_left())
    yield
    sweeper.cancel()
    if multiprocessing.active_children():
        from ggm_core.ui.jobs import end_all

        end_all()


async def _forget_those_who_left() -> None:
    """Frees their data and stops their jobs.

    Streamlit keeps a session for a while, in case its visitor reconnects, and by itself drops it only when
    another visitor leaves. It has no public way to do so sooner; a browser test pins this one.
    """
    while True:
        await asyncio.sleep(max(1, config.get_option("server.disconnectedSessionTTL") / 4))
        sessions: Any = runtime.get_instance()._session_mgr
        with sessions._storage_lock:
            expired = sessions._session_storage._cache.expire()
        for _, visitor in expired:
            visitor.session.shutdown()
            # The runtime's loop still refers to the last session that it served.
            visitor.session._session_state = SessionState()
        if expired:
            gc.collect()


@cache
def compile_solvers() -> None:
    """In the background, once the first page has had time to draw."""

    def work() -> None:
        from ggm_core.solvers.warmup import warm_up

        warm_up()

    timer = threading.Timer(5, work)
    timer.daemon = True
    timer.start()
