"""What happens once for the whole server."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from streamlit import net_util


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Streamlit would ask a web service for this machine's address whenever a foreign page called it.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    yield


@cache
def compile_solvers() -> None:
    """In the background, once the first page has had time to draw."""

    def work() -> None:
        from ggm_core.estimation.warmup import warm_up

        warm_up()

    timer = threading.Timer(3, work)
    timer.daemon = True
    timer.start()
