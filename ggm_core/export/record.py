"""Results as plain data and as plain sentences."""

from dataclasses import asdict
from typing import Any

from ggm_core.analysis.bootstrap import Bootstrap
from ggm_core.analysis.case_dropping import CaseDropping
from ggm_core.analysis.comparison import Comparison
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.missed_edges import missed_edges
from ggm_core.export import results
from ggm_core.export.tables import MATRICES
from ggm_core.study.picture import Picture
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
    supported = count or fit.settings.method == "given" or fit.settings.penalty is not None
    return Message("summary.headline" if supported else "summary.no_edges", details)


def caveats(fit: Fit) -> list[Message]:
    """What the reader of a graph must know about its data: columns set aside, and the notices."""
    by_reason: dict[str, tuple[Message, list[str]]] = {}
    for name, reason in fit.data.set_aside.items():
        if name not in fit.settings.covariates:
            by_reason.setdefault(str(reason), (reason, []))[1].append(name)
    aside = [
        Message("summary.set_aside", {"names": names, "reason": reason})
        for reason, names in by_reason.values()
    ]
    return aside + list(fit.notices)


def account(fit: Fit) -> list[Message]:
    """What the method was given, what it did, and how well the graph fits."""
    kind = "matrix" if fit.data.is_matrix else fit.settings.correlation
    given = Message(f"summary.input_{kind}", {"p": len(fit.model.names), "n": round(fit.n, 1)})
    adjusted = [Message("summary.covariates", {"names": fit.settings.covariates})] * bool(
        fit.settings.covariates
    )
    return [given, *adjusted, *fit.summary]


def bootstrap_account(result: Bootstrap) -> list[Message]:
    details = {"count": result.resamples, "seed": result.seed}
    return [Message("stability.bootstrap_account", details), Message("stability.not_a_test"), *result.notices]


def dropping_account(result: CaseDropping) -> list[Message]:
    values = [
        Message("stability.cs_of", {"measure": Message(f"measure.{name}"), "cs": f"{cs:.2f}"})
        for name, cs in result.cs.items()
    ]
    details = {"count": result.resamples, "seed": result.seed, "values": values}
    return [Message("stability.dropping_account", details), *result.notices]


def comparison_account(result: Comparison) -> list[Message]:
    groups = result.groups
    details = {
        "name": groups.by,
        **dict(zip("ab", groups.labels, strict=True)),
        **dict(zip(("n_a", "n_b"), (round(fit.n) for fit in groups.fits), strict=True)),
        **dict(zip(("strength_a", "strength_b"), groups.strengths, strict=True)),
        "largest": f"{abs(groups.difference).max():.3f}",
        "strength_p": f"{result.strength_p:.3f}",
        "largest_p": f"{result.largest_p:.3f}",
        "count": result.permutations,
        "seed": result.seed,
    }
    return [Message("compare.account", details), *result.notices]


def fit_record(picture: Picture, language: str = "en") -> dict[str, Any]:
    """What ``ggm estimate --json`` prints."""
    fit = picture.fit
    record = {
        "variables": list(fit.model.names),
        "rows": fit.data.rows,
        "n": fit.n,
        "means": fit.sample.means.tolist(),
        "set_aside": {name: reason.text(language) for name, reason in fit.data.set_aside.items()},
        "notices": _texts(fit.notices, language),
        "summary": _texts(account(fit), language),
        "sample_correlation": fit.sample.correlation.tolist(),
        **{matrix: getattr(fit.model, matrix).tolist() for matrix in MATRICES},
        "edges": results.edge_table(fit).records(),
        "settings": _settings(fit),
        "centrality": {measure: values.tolist() for measure, values in picture.measures.items()},
        "communities": list(picture.communities.labels),
    }
    if fit.df is not None:
        record |= {"deviance": fit.deviance, "df": fit.df, "p_value": fit.p_value}
    if tests := results.tests_table(fit):
        record["tests"] = tests.records()
    if fit.settings.method == "given":
        record["missed_edges"] = results.missed_table(missed_edges(fit)).records()
    return record


def stability_record(edges: Bootstrap, cases: CaseDropping | None, language: str = "en") -> dict[str, Any]:
    record = {
        "variables": list(edges.names),
        "settings": _settings(edges.fit),
        "resamples": edges.resamples,
        "usable": edges.usable,
        "notices": _texts([*edges.fit.notices, *edges.notices, *(cases.notices if cases else ())], language),
        "frequency": edges.frequency.tolist(),
        "edges": results.bootstrap_table(edges).records(),
    }
    if cases:
        levels = {
            name: {f"{drop:.3f}": found.mean() for drop, found in cases.by_drop(name)} for name in cases.cs
        }
        record |= {"cs": cases.cs, "case_dropping": levels}
    return record


def comparison_record(result: Comparison, language: str = "en") -> dict[str, Any]:
    groups = result.groups
    return {
        "variables": list(groups.names),
        "by": groups.by,
        "groups": list(groups.labels),
        "n": [fit.n for fit in groups.fits],
        "settings": asdict(groups.fits[0].settings),
        "permutations": result.permutations,
        "notices": _texts(result.notices, language),
        "partial_correlation": [fit.model.partial_correlation.tolist() for fit in groups.fits],
        "global_strength": {"values": list(groups.strengths), "p_value": result.strength_p},
        "largest_difference": {"value": float(abs(groups.difference).max()), "p_value": result.largest_p},
        "edges": results.comparison_table(groups, result).records(),
    }


def _settings(fit: Fit) -> dict[str, Any]:
    return asdict(fit.settings) | {"penalty": fit.penalty, "intensity": fit.intensity}


def _texts(messages: Any, language: str) -> list[str]:
    return [message.text(language) for message in messages]
