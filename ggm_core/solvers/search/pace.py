"""How far a search has come, when it cannot know how many steps it will take."""

from ggm_core.progress import Progress, quiet


class Pace:
    """Each pulse stands for a piece of work, and moves the fraction on toward the end of the present step.

    It is halfway there after the ``usual`` number of pulses.

    >>> pace = Pace(print, usual=1)
    >>> pace.step(0.5, 1.0)
    0.5
    >>> pace.pulse()
    0.75
    """

    def __init__(self, progress: Progress | None, usual: float) -> None:
        self._progress, self._usual = progress or quiet, usual
        self._start = self._end = self.fraction = 0.0
        self._pulses = 0

    def step(self, start: float, end: float) -> None:
        self._start = self.fraction = max(self.fraction, start)
        self._end, self._pulses = max(self._start, end), 0
        self._progress(self.fraction)

    def pulse(self) -> None:
        self._pulses += 1
        self.fraction = self._start + (self._end - self._start) * self._pulses / (self._pulses + self._usual)
        self._progress(self.fraction)
