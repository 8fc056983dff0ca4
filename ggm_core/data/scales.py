"""Answers written as words: which columns share them, and the order that they usually have."""

import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ggm_core.data.column import Column


@dataclass(frozen=True)
class WordScale:
    """Columns that share their answers. With ``suggested``, the answers run from lowest to highest."""

    columns: tuple[str, ...]
    answers: tuple[str, ...]
    suggested: bool


def folded(answer: str) -> str:
    """An answer without the differences of case, spacing and punctuation that mean nothing."""
    plain = unicodedata.normalize("NFKC", answer).casefold().replace("’", "'")
    return " ".join(plain.split()).rstrip(".。") or plain


def suggest_order(answers: Iterable[str]) -> tuple[str, ...] | None:
    """The answers from lowest to highest, if they all belong to one well-known scale.

    >>> suggest_order(["Often", "Never", "Sometimes"])
    ('Never', 'Sometimes', 'Often')
    """
    spellings = {folded(answer): answer for answer in answers}
    for ranks in _known_scales():
        if spellings.keys() <= ranks.keys() and len({ranks[key] for key in spellings}) == len(spellings):
            return tuple(spellings[key] for key in sorted(spellings, key=ranks.__getitem__))
    return None


def word_scales(columns: Sequence[Column]) -> tuple[WordScale, ...]:
    """Group the columns of words. One that lacks some of another's answers shares that one's scale."""
    waiting = [column for column in columns if column.content == "words" and not column.usable]
    groups: list[tuple[set[str], dict[str, str]]] = []
    for column in sorted(waiting, key=lambda column: -len(column.levels)):
        answers = {folded(answer): answer for answer in column.levels}
        for names, shared in groups:
            if _same_scale(answers, shared):
                names.add(column.name)
                shared.update(answers | shared)
                break
        else:
            groups.append(({column.name}, answers))
    return tuple(
        _scale([column.name for column in waiting if column.name in names], list(shared.values()))
        for names, shared in groups
    )


def _same_scale(answers: dict[str, str], shared: dict[str, str]) -> bool:
    if answers.keys() <= shared.keys():
        return True
    common = len(answers.keys() & shared.keys())
    # Unrelated scales share a word or two, such as "Neutral", so most of the answers must be shared.
    return 2 * common > len(answers) and suggest_order([*answers, *shared]) is not None


def _scale(names: list[str], answers: list[str]) -> WordScale:
    order = suggest_order(answers)
    return WordScale(tuple(names), order or tuple(answers), order is not None)


@cache
def _known_scales() -> list[dict[str, int]]:
    scales = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [
        {word: rank for rank, step in enumerate(steps) for word in step.split("|")}
        for steps in scales.values()
    ]
