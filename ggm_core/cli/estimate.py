"""``ggm estimate``: the main job in a terminal."""

import argparse
import csv
import json

from ggm_core.text import LANGUAGES


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--penalty", type=float)
    parser.add_argument("--gamma", type=float)
    parser.add_argument("--n", type=int)
    parser.add_argument("--columns", type=lambda text: next(csv.reader([text])))
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from ggm_core.data.read import read_table
    from ggm_core.estimation.estimate import estimate
    from ggm_core.export.record import account, caveats, fit_record, headline

    data = read_table(options.file, options.n, columns=options.columns)
    fit = estimate(data, options.method, penalty=options.penalty, gamma=options.gamma)
    if options.json:
        print(json.dumps(fit_record(fit, options.lang), ensure_ascii=False, allow_nan=False))
        return
    for message in (headline(fit), *caveats(fit), *account(fit)):
        print(message.text(options.lang))
    for a, b, r in fit.edges:
        print(f"{r:8.3f}  {a} — {b}")
