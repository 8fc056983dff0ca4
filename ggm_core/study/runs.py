"""What a study asks of an analysis, and which finished results answer it."""

from collections.abc import Iterable, Sequence
from typing import Any

from ggm_core.analysis.declaration import Analysis
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import SEED
from ggm_core.options import Pick
from ggm_core.study.study import Study


def asked(study: Study, kind: type[Analysis], fit: Fit) -> dict[str, Any]:
    """The analysis's options and its ``seed``, with what the data do not offer replaced by what they do."""
    values: dict[str, Any] = {}
    for option in (*kind.options, SEED):
        value = study.analyses.get(f"{kind.topic.name}.{option.name}", option.default)
        values[option.name] = (
            option.among(option.offered(fit, values), value) if isinstance(option, Pick) else value
        )
    return values


def run_with(result: Analysis) -> dict[str, Any]:
    return {**result.arguments(), "seed": result.seed}


def answer(results: Sequence[Analysis], kind: type[Analysis], options: dict[str, Any]) -> Analysis | None:
    return next((one for one in reversed(results) if type(one) is kind and run_with(one) == options), None)


def question(kind: type[Analysis], options: dict[str, Any]) -> tuple[Any, ...]:
    """What a run is about, such as two groups. Runs of one question differ only in counts and seeds."""
    picks = (options[option.name] for option in kind.options if isinstance(option, Pick))
    return kind.name, *(frozenset(pick) if isinstance(pick, tuple) else pick for pick in picks)


def for_report(study: Study, results: Iterable[Analysis]) -> list[Analysis]:
    """One for each question: the run that is on screen, or else the latest."""
    ranked = sorted(results, key=lambda one: run_with(one) == asked(study, type(one), one.fit))
    chosen = {question(type(result), run_with(result)): result for result in ranked}
    return sorted(chosen.values(), key=lambda result: result.rank)
