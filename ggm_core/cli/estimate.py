"""``ggm estimate``: the main job in a terminal."""

import argparse

from ggm_core.cli import inputs, outputs
from ggm_core.export import record


def declare(parser: argparse.ArgumentParser) -> None:
    inputs.declare(parser)
    outputs.declare(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    outputs.require_file(options, "node_size")
    outputs.check(options, inputs.paths(options))
    picture = inputs.picture_of(options, outputs.progress)
    fit = picture.fit
    outputs.write(options, inputs.paths(options), picture)
    if options.json:
        outputs.print_json(record.fit_record(fit, picture.nodes, options.lang))
        return
    outputs.print_text(options.lang, [record.headline(fit), *record.caveats(fit), *record.account(fit)])
    for place, (title, table) in enumerate(record.edge_tables(fit)):
        if table.rows:
            outputs.print_text(options.lang, [title] if place or fit.other_networks else [], table)
    for title, table in record.node_tables(fit):
        outputs.print_text(options.lang, [title], table)
    if options.communities:
        for title, table in record.centrality_tables(picture).values():
            outputs.print_text(options.lang, [title] if fit.other_networks else [], table)
