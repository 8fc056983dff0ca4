"""A fit as plain data and as plain sentences."""

from dataclasses import asdict
from typing import Any

from ggm_core.estimation.fit import Fit
from ggm_core.export.tables import MATRICES
from ggm_core.text import Message


def headline(fit: Fit) -> Message:
    size, count = len(fit.model.names), len(fit.graph.edges)
    details = {
        "file": fit.data.name,
        "p": size,
        "n": round(fit.n),
        "count": count,
        "pairs": size * (size - 1) // 2,
    }
    return Message(
        "summary.headline" if count or fit.settings.graph is not None else "summary.no_edges", details
    )


def caveats(fit: Fit) -> list[Message]:
    """What the reader of a graph must know about its data: columns set aside, and the notices."""
    by_reason: dict[str, tuple[Message, list[str]]] = {}
    for name, reason in fit.data.set_aside.items():
        by_reason.setdefault(str(reason), (reason, []))[1].append(name)
    aside = [
        Message("summary.set_aside", {"names": names, "reason": reason})
        for reason, names in by_reason.values()
    ]
    return aside + list(fit.notices)


def account(fit: Fit) -> list[Message]:
    """What the method did, and how well the graph fits."""
    return list(fit.summary)


def fit_record(fit: Fit, language: str = "en") -> dict[str, Any]:
    """What ``ggm estimate --json`` prints."""
    record = {
        "variables": list(fit.model.names),
        "rows": fit.data.rows,
        "n": fit.n,
        "means": fit.sample.means.tolist(),
        "set_aside": {name: reason.text(language) for name, reason in fit.data.set_aside.items()},
        "notices": [notice.text(language) for notice in fit.notices],
        "sample_correlation": fit.sample.correlation.tolist(),
        **{matrix: getattr(fit.model, matrix).tolist() for matrix in MATRICES},
        "edges": [{"source": a, "target": b, "partial_correlation": r} for a, b, r in fit.edges],
        "settings": asdict(fit.settings) | {"penalty": fit.penalty},
    }
    if fit.df is not None:
        record |= {"deviance": fit.deviance, "df": fit.df, "p_value": fit.p_value}
    return record
