"""``ggm estimate``: the main job in a terminal."""

import argparse
from pathlib import Path

from ggm_core.cli import options as shared
from ggm_core.errors import GGMError
from ggm_core.text import Message


def declare(parser: argparse.ArgumentParser) -> None:
    shared.declare(parser)
    parser.add_argument("--export", metavar="FOLDER", help="write the tables, the figures and GraphML there")
    parser.add_argument("--save", metavar="FILE.ggm", help="save the analysis, data included")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from ggm_core.estimation.missed_edges import missed_edges
    from ggm_core.export import files, record, results
    from ggm_core.study.saved import analysis_bytes

    picture = shared.picture_of(options)
    fit = picture.fit
    if options.export:
        makers = files.data_files(picture) | files.figure_files(picture, options.lang)
        targets = {Path(options.export, name): make for name, make in makers.items()}
        for path in targets:
            if any(
                given and path.resolve() == Path(given).resolve() for given in (options.file, options.graph)
            ):
                raise GGMError("output_is_input", path=str(path))
        for path, make in targets.items():
            shared.write(path, make())
    if options.save:
        shared.write(options.save, analysis_bytes(picture))
    shared.write_report(options, picture)
    if options.json:
        shared.print_json(record.fit_record(picture, options.lang))
        return
    told = [record.headline(fit), *record.caveats(fit), *record.account(fit)]
    shared.print_text(options.lang, told, results.tests_table(fit) or results.edge_table(fit))
    if fit.settings.method == "given" and (missed := missed_edges(fit)):
        shared.print_text(options.lang, [Message("given.missed")], results.missed_table(missed))
