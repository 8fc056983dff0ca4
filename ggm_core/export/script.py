"""The few lines of Python that reproduce a result."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ggm_core.analysis.declaration import Analysis
from ggm_core.data.options import ReadOptions
from ggm_core.estimation.fit import Fit

_WIDTH = 88


def script(fit: Fit, *results: Analysis) -> str:
    """To be run in the folder that holds the data file. It leaves ``data`` and ``fit``."""
    data, usual = fit.data, asdict(ReadOptions())
    told = {name: value for name, value in asdict(data.options).items() if value != usual[name]}
    # A table too wide to be read whole needs its columns named from the start.
    if not any(notice.kind == "reading.notice.named_only" for notice in data.notices):
        told.pop("columns", None)
    size = {"n": data.n} if data.is_matrix else {}
    lines = [
        "import ggm_core as ggm",
        "",
        _call("data = ggm.load_example", [repr(data.example)], {})
        if data.example and not told
        else _call("data = ggm.read_table", [repr(data.name)], size | told),
        _call("data = data.select", [repr(list(data.names))], {}),
        _estimate("fit", fit),
    ]
    uses = Counter[str]()
    for result in results:
        subject = "fit"
        if result.fit.settings != fit.settings:
            subject = "refit"
            lines.append(_estimate("refit", result.fit))
        start, options = result.script()
        uses[start] += 1
        numbered = start if uses[start] == 1 else start.replace(" =", f"_{uses[start]} =", 1)
        lines.append(_call(numbered, [subject], options))
    return "\n".join([*lines, "print(fit.edges)", ""])


def _estimate(name: str, fit: Fit) -> str:
    options = fit.settings.in_force()
    if fit.data.is_matrix:
        del options["missing"]
    return _call(f"{name} = ggm.estimate", ["data"], options)


def _call(start: str, positional: list[str], options: Mapping[str, Any]) -> str:
    arguments = [*positional, *(f"{name}={value!r}" for name, value in options.items())]
    line = f"{start}({', '.join(arguments)})"
    return (
        line if len(line) <= _WIDTH else f"{start}(\n" + "".join(f"    {one},\n" for one in arguments) + ")"
    )
