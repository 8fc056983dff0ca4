"""What a paper should cite for each method."""

import tomllib
from pathlib import Path

from ggm_core.estimation.settings import Settings

SOURCES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_BY_METHOD = {
    "auto": ("lasso", "mle", "ebic"),
    "ebicglasso": ("lasso", "ebicglasso"),
    "glasso": ("lasso",),
    "given": ("mle",),
    "full": ("mle",),
}


def citations(settings: Settings, *topics: str) -> list[str]:
    """The sources for these settings and for further keys of ``SOURCES``, by author."""
    used = {
        *_BY_METHOD.get(settings.method, [settings.method]),
        settings.selection,
        settings.correction,
        settings.correlation,
        *topics,
    }
    return sorted((source for key, source in SOURCES.items() if key in used), key=str.casefold)
