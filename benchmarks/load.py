"""Forty students work the lecture pages of one server on loopback, while another visitor runs a bootstrap."""

import asyncio
import random
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import psutil

from benchmarks.browser import Visitor, chromium, server
from benchmarks.student import Student
from benchmarks.table import figure, header, row
from ggm_core.lessons.route import LECTURE

STUDENTS, ROUNDS = 40, 10
SLIDES = 4
"""On each page that a student opens."""
PAUSE = (2.0, 6.0)
"""Seconds between one student's changes."""


@dataclass
class Record:
    replies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def percentile(self, rank: int) -> float:
        return 1000 * float(np.percentile(self.replies, rank))


async def visit(address: str, pages: Sequence[str], seed: int, record: Record) -> None:
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, PAUSE[1]))
    async with Student(address, chance.choice(("en", "zh"))) as student:
        for page in pages:
            for step in range(SLIDES + 1):
                record.replies.append(await (student.slide(chance.random()) if step else student.open(page)))
                await asyncio.sleep(chance.uniform(*PAUSE))
    record.errors += student.errors


def attend(address: str, routes: Sequence[Sequence[str]], seed: int) -> Record:
    """One new student for each route, all at once. They leave at its end."""
    record = Record()

    async def everyone() -> None:
        visits = (visit(address, pages, seed * STUDENTS + k, record) for k, pages in enumerate(routes))
        await asyncio.wait_for(asyncio.gather(*visits), timeout=600)

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, everyone()).result()
    return record


def start_bootstrap(researcher: Visitor) -> None:
    """Afresh, so that it outlasts the round."""
    stop, run = (researcher.main.get_by_role("button", name=name) for name in ("Stop", "Run"))
    if stop.count():
        stop.click()
    run.click()
    stop.wait_for()


def main() -> None:
    with tempfile.TemporaryFile("w+") as log, chromium() as browser, server(log=log) as (address, process):
        researcher = Visitor(browser, address).open("stability", board=False)
        researcher.press("Personality (bfi)").choose("Resamples", "5000")
        # The lecturer has shown each page once, so the lone visitor does not pay for imports.
        attend(address, [[page] for page in LECTURE], seed=0)
        lone = attend(address, [LECTURE * 2], seed=1)
        header("Visitors", "Replies", "Median, ms", "95th percentile, ms", "× lone", "Errors", "Server, MB")

        def report(title: str, record: Record) -> None:
            middle, slow = record.percentile(50), record.percentile(95)
            memory = psutil.Process(process.pid).memory_info().rss / 1e6
            ratio = figure(slow / lone.percentile(95))
            row(
                title,
                len(record.replies),
                figure(middle),
                figure(slow),
                ratio,
                len(record.errors),
                figure(memory),
            )

        report("One, alone", lone)
        whole = Record()
        for number in range(ROUNDS):
            start_bootstrap(researcher)
            routes = [random.Random(number * STUDENTS + k).sample(LECTURE, 2) for k in range(STUDENTS)]
            record = attend(address, routes, seed=2 + number)
            if not researcher.main.get_by_role("button", name="Stop").count():
                raise RuntimeError("The bootstrap ended before the round did.")
            report(f"{STUDENTS}, round {number + 1}", record)
            whole.replies += record.replies
            whole.errors += record.errors
        log.seek(0)
        whole.errors += researcher.faults + [line for line in log if "Traceback" in line]
        report("All rounds", whole)
        for error in sorted(set(whole.errors)):
            print(error)
