"""The ``ggm`` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from ggm_core.cli import compare, estimate, serve, stability
from ggm_core.errors import GGMError


def main(arguments: Sequence[str] | None = None) -> int:
    """Bad input exits 2, with one message on standard error."""
    parser = argparse.ArgumentParser(prog="ggm", description="Open the dashboard, or work in the terminal.")
    serve.declare(parser)
    commands = parser.add_subparsers(metavar="COMMAND")
    estimate.declare(commands.add_parser("estimate", help="estimate a graph from a file"))
    stability.declare(commands.add_parser("stability", help="say how sure its edges and centralities are"))
    compare.declare(commands.add_parser("compare", help="test whether groups have the same graph"))
    options = parser.parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        options.run(options)
    except GGMError as error:
        print(f"ggm: {error.text(options.lang)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as ``head``, has seen enough. Without this, Python would complain on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
