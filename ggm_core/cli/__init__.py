"""The ``ggm`` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from ggm_core.cli import estimate, serve
from ggm_core.errors import GGMError


def main(arguments: Sequence[str] | None = None) -> int:
    """Bad input exits 2, with one message on standard error."""
    parser = argparse.ArgumentParser(prog="ggm", description="Open the dashboard, or work in the terminal.")
    serve.declare(parser)
    commands = parser.add_subparsers(metavar="COMMAND")
    estimate.declare(commands.add_parser("estimate", help="estimate a graph from a file"))
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        options.run(options)
    except GGMError as error:
        print(f"ggm: {error.text(getattr(options, 'lang', 'en'))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
