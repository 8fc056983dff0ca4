"""``ggm stability``: the bootstrap of the edges, and case dropping for the centralities."""

import argparse

from ggm_core.cli import options as shared


def declare(parser: argparse.ArgumentParser) -> None:
    shared.declare_resampling(parser, "resamples")
    parser.add_argument(
        "--edges-only", action="store_true", help="skip case dropping, which takes as long again"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from ggm_core.analysis.bootstrap import bootstrap
    from ggm_core.analysis.case_dropping import DROPS, case_dropping
    from ggm_core.export import record, results

    picture = shared.picture_of(options)
    fit, count = picture.fit, options.resamples
    work = {"seed": fit.settings.seed, "workers": options.workers, "progress": shared.progress}
    edges = bootstrap(fit, resamples=count, **work)
    cases = None if options.edges_only else case_dropping(fit, resamples=max(count, len(DROPS)), **work)
    shared.write_report(options, picture, edges, *filter(None, [cases]))
    if options.json:
        shared.print_json(record.stability_record(edges, cases, options.lang))
        return
    told = [record.headline(fit), *record.caveats(fit), *record.bootstrap_account(edges)]
    shared.print_text(options.lang, told, results.bootstrap_table(edges))
    if cases:
        shared.print_text(options.lang, record.dropping_account(cases), None)
