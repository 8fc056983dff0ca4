"""``ggm compare``: permutation tests between groups."""

import argparse
from itertools import combinations

from ggm_core.cli import options as shared
from ggm_core.text import Message


def declare(parser: argparse.ArgumentParser) -> None:
    shared.declare_resampling(parser, "permutations")
    parser.add_argument("--by", required=True, metavar="COLUMN", help="the column that names the groups")
    parser.add_argument(
        "--groups", type=shared.listed, metavar="A,B", help="two of them (default: every two)"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from ggm_core.analysis.comparison import group_sizes, permute, split
    from ggm_core.export import record, results

    picture = shared.picture_of(options)
    data, settings = picture.fit.data, picture.fit.settings
    pairs = [options.groups] if options.groups else combinations(group_sizes(data, options.by), 2)
    splits = [split(data, options.by, labels, settings) for labels in pairs]
    tests = [
        permute(groups, options.permutations, settings.seed, options.workers, shared.progress)
        for groups in splits
    ]
    shared.write_report(options, picture, *tests)
    if options.json:
        shared.print_json({"comparisons": [record.comparison_record(test, options.lang) for test in tests]})
        return
    for test in tests:
        shared.print_text(
            options.lang, record.comparison_account(test), results.comparison_table(test.groups, test)
        )
    if len(tests) > 1:
        shared.print_text(options.lang, [Message("compare.several", {"count": len(tests)})], None)
