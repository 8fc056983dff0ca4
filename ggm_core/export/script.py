"""The few lines of Python that reproduce a result."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ggm_core.analysis.bootstrap import Bootstrap
from ggm_core.analysis.case_dropping import CaseDropping
from ggm_core.analysis.comparison import Comparison
from ggm_core.data.options import ReadOptions
from ggm_core.estimation.fit import Fit

Extra = Bootstrap | CaseDropping | Comparison
_WIDTH = 88


def script(fit: Fit, *extras: Extra) -> str:
    """To be run in the folder that holds the data file. It leaves ``data`` and ``fit``."""
    data, settings = fit.data, fit.settings.in_force()
    usual = asdict(ReadOptions())
    told = {name: value for name, value in asdict(data.options).items() if value != usual[name]}
    told.pop("columns", None)
    size = {"n": data.n} if data.is_matrix else {}
    lines = [
        "import ggm_core as ggm",
        "",
        _call("data = ggm.load_example", [data.example], {})
        if data.example and not told
        else _call("data = ggm.read_table", [data.name], size | told),
        _call("data = data.select", [list(data.names)], {}),
        _call("fit = ggm.estimate", [], settings, "data"),
    ]
    for extra in extras:
        if isinstance(extra, Comparison):
            groups = {
                "by": extra.groups.by,
                "groups": extra.groups.labels,
                "permutations": extra.permutations,
            }
            lines.append(
                _call("comparison = ggm.compare", [], groups | settings | {"seed": extra.seed}, "data")
            )
        else:
            name = "edges = ggm.bootstrap" if isinstance(extra, Bootstrap) else "cases = ggm.case_dropping"
            lines.append(_call(name, [], {"resamples": extra.resamples, "seed": extra.seed}, "fit"))
    return "\n".join([*lines, "print(fit.edges)", ""])


def _call(start: str, values: list[Any], options: Mapping[str, Any], variable: str = "") -> str:
    arguments = [variable] * bool(variable) + [
        *map(repr, values),
        *(f"{name}={value!r}" for name, value in options.items()),
    ]
    line = f"{start}({', '.join(arguments)})"
    return (
        line if len(line) <= _WIDTH else f"{start}(\n" + "".join(f"    {one},\n" for one in arguments) + ")"
    )
