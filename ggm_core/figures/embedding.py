"""Scripts and data inside an HTML file that has no server."""

import base64
import json
from collections.abc import Mapping
from typing import Any


def script_address(script: str) -> str:
    return "data:text/javascript;charset=utf-8;base64," + base64.b64encode(script.encode()).decode()


def as_modules(sources: Mapping[str, str]) -> dict[str, str]:
    """An import map, in which each file is ``ggm/<name>``."""
    return {
        f"ggm/{name}": script_address(sources[name].replace('from "./', 'from "ggm/'))
        for name in sorted(sources)
    }


def inline_json(value: Any) -> str:
    """Safe inside a script element, whatever the names hold."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")
