"""Forty students work the lecture pages of one server, beside a bootstrap and repeated large estimates."""

import asyncio
import random
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import psutil

from benchmarks.analyst import Analyst
from benchmarks.browser import Visitor, chromium, server
from benchmarks.csv_file import as_csv
from benchmarks.problems import chain, with_blanks
from benchmarks.student import Student
from benchmarks.table import figure, header, row
from ggm_core.lessons.route import LECTURE

STUDENTS, ROUNDS = 40, 10
SLIDES = 4
"""On each page that a student opens."""
FORGOTTEN = 160
"""The seconds after which the server has let go of a visitor who left."""
PAUSE = (2.0, 6.0)
"""Seconds between one student's changes."""


@dataclass
class Record:
    replies: list[float] = field(default_factory=list)
    estimates: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def percentile(self, rank: int) -> float:
        return 1000 * float(np.percentile(self.replies, rank))


async def visit(address: str, pages: Sequence[str], seed: int, pace: float, record: Record) -> None:
    """The last thing that a student does is to reload the page."""
    chance = random.Random(seed)
    await asyncio.sleep(pace * chance.uniform(0, PAUSE[1]))
    async with Student(address, chance.choice(("en", "zh"))) as student:
        for page in pages:
            for step in range(SLIDES + 1):
                record.replies.append(await (student.slide(chance.random()) if step else student.open(page)))
                await asyncio.sleep(pace * chance.uniform(*PAUSE))
        record.replies.append(await student.reload())
    record.errors += student.errors


async def estimate(address: str, table: bytes, record: Record) -> None:
    """In a new tab, so that nothing is remembered from the last time."""
    async with Analyst(address, "en") as analyst:
        record.estimates.append(await analyst.estimate(table))
        await analyst.reload()
    record.errors += analyst.errors


def attend(
    address: str, routes: Sequence[Sequence[str]], seed: int, table: bytes = b"", pace: float = 1.0
) -> Record:
    """One new student for each route, all at once. Until the last has left, the ``table`` is estimated."""
    record = Record()

    async def everyone() -> None:
        visits = asyncio.gather(
            *(visit(address, pages, seed * STUDENTS + k, pace, record) for k, pages in enumerate(routes))
        )
        while table and not visits.done():
            await estimate(address, table, record)
        await visits

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(everyone(), timeout=600)).result()
    return record


def class_routes(seed: int) -> list[list[str]]:
    return [random.Random(seed * STUDENTS + k).sample(LECTURE, 2) for k in range(STUDENTS)]


def start_bootstrap(researcher: Visitor) -> None:
    """Afresh, so that it outlasts the round."""
    stop, run = (researcher.main.get_by_role("button", name=name) for name in ("Stop", "Run"))
    if stop.count():
        stop.click()
    run.click()
    stop.wait_for()


def main() -> None:
    table = as_csv(with_blanks(chain(5000, 500), 0.05))
    with tempfile.TemporaryFile("w+") as log, chromium() as browser, server(log=log) as (address, process):
        researcher = Visitor(browser, address).open("stability", board=False)
        researcher.press("Personality (bfi)").choose("Resamples", "5000")
        # Each page has been shown once, and the table estimated, so that no one else pays for imports.
        whole = Record(errors=attend(address, [[page] for page in LECTURE], 0, table, pace=0.1).errors)
        header(
            *("Visitors", "Replies", "Median, ms", "95th percentile, ms", "Slowest, ms"),
            *("Large estimates", "Errors", "Server, MB", "Load average"),
        )

        def report(title: str, record: Record) -> None:
            times = (figure(record.percentile(rank)) for rank in (50, 95, 100))
            counts = len(record.estimates), len(record.errors)
            memory = psutil.Process(process.pid).memory_info().rss / 1e6
            row(title, len(record.replies), *times, *counts, figure(memory), figure(psutil.getloadavg()[0]))

        def lecture(title: str, seed: int, table: bytes) -> Record:
            start_bootstrap(researcher)
            record = attend(address, class_routes(seed), seed, table)
            if not researcher.main.get_by_role("button", name="Stop").count():
                raise RuntimeError("The bootstrap ended before the round did.")
            report(title, record)
            whole.errors += record.errors
            return record

        report("One, alone", attend(address, [LECTURE * 2], 1, pace=0.05))
        lecture(f"{STUDENTS}, no large estimate", 2, b"")
        for number in range(1, ROUNDS + 1):
            record = lecture(f"{STUDENTS}, round {number}", 2 + number, table)
            whole.replies += record.replies
            whole.estimates += record.estimates
        researcher.page.wait_for_timeout(1000 * FORGOTTEN)
        log.seek(0)
        whole.errors += researcher.faults + [line for line in log if "Traceback" in line]
        report("All rounds, once they have left", whole)
        for error in sorted(set(whole.errors)):
            print(error)
