"""``ggm``: open the app."""

import argparse
import socket
from pathlib import Path

from ggm_core.errors import GGMError

_FIRST_PORT = 8501
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: the first free one from {_FIRST_PORT}")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    port = free_port(options.host, options.port)
    settings = {"server.address": options.host, "server.port": port}
    if options.no_browser:
        settings["server.headless"] = "true"
    if options.host not in _LOOPBACK:
        settings["server.allowedHosts"] = "*"

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(app_script()), *(f"--{name}={value}" for name, value in settings.items())], "ggm")


def app_script() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def free_port(host: str, wanted: int | None) -> int:
    for port in range(_FIRST_PORT, _FIRST_PORT + 100) if wanted is None else [wanted]:
        try:
            with socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ) as trial:
                return int(trial.getsockname()[1])
        except (OSError, OverflowError) as error:
            cause = str(error)
    raise GGMError("cannot_listen", host=host, port=wanted or _FIRST_PORT, cause=cause)
