"""Checks on variable names and on the sets of them that a question is about."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ggm_core.errors import GGMError

Names = str | Iterable[str]
"""Several names; a lone string is one name."""


def checked_names(names: Iterable[object] | None, count: int) -> tuple[str, ...]:
    """``count`` distinct names: the ones given, or x1, x2, …"""
    if names is None:
        return tuple(f"x{i + 1}" for i in range(count))
    spelled = tuple(str(name) for name in names)
    if len(spelled) != count:
        raise GGMError("name_count", given=len(spelled), needed=count)
    for name, times in Counter(spelled).items():
        if times > 1:
            raise GGMError("repeated_name", name=name)
    return spelled


def positions(known: Sequence[str], names: Names) -> list[int]:
    """Where each of ``names`` stands in ``known``, without repeats."""
    wanted = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    for name in wanted:
        if name not in known:
            raise GGMError("unknown_variable", name=name, known=tuple(known))
    return [known.index(name) for name in wanted]


def disjoint(known: Sequence[str], a: Names, b: Names, given: Names) -> tuple[list[int], ...]:
    """The positions of A, B and C in "A ⫫ B | C": A and B not empty, and no variable in two sets."""
    parts = tuple(positions(known, names) for names in (a, b, given))
    if not parts[0] or not parts[1]:
        raise GGMError("empty_set")
    shared = [known[i] for i, times in Counter(i for part in parts for i in part).items() if times > 1]
    if shared:
        raise GGMError("overlapping_sets", names=shared)
    return parts
