"""Nothing changes by itself, and nothing passes from one study to another."""

import numpy as np
import pytest

from ggm_core import Bootstrap, bootstrap, compare, estimate, open_analysis, report, toys
from ggm_core.data.options import ReadOptions
from ggm_core.export.csv_files import csv_bytes
from ggm_core.study import edits, runs
from ggm_core.study.described import statistics_in_force
from ggm_core.study.desk import MOST_OPEN
from ggm_core.study.saved import analysis_bytes
from ggm_core.study.source import Source
from ggm_core.study.study import Study
from tests.reading.test_not_variables import ITEMS, WEIGHT
from tests.study.files import NAMES, matrix_file, rows_and_matrix, rows_file


def edit(desk, *changes):
    for change in changes:
        desk.apply(desk.workspace.key, change)
    return desk.study


def fit(desk):
    return desk.pipeline.fit(desk.study)


def whole(desk):
    return desk.whole(desk.study, desk.pipeline.picture(desk.study))


def worked_on(desk):
    desk.open(rows_file("first.csv", 1))
    return edit(
        desk,
        edits.shared(correlation="spearman", covariates=["V5"]),
        edits.graph([("V1", "V2")], True),
        edits.implied(penalty=0.3),
        edits.reading(last_row=31),
        edits.entries("pinned", {"V1": (0.1, 0.2)}),
    )


def test_a_file_with_the_same_columns_takes_nothing_unless_asked(desk):
    first, key = worked_on(desk), desk.workspace.key
    desk.open(second := rows_file("second.csv", 2))
    assert desk.study == Study(second) and fit(desk).n == 60
    edit(desk, edits.settings_of(first))
    assert fit(desk).settings == desk.pipeline.fit(first).settings and fit(desk).data.rows == 60
    desk.move(desk.workspace.key, -1)
    assert desk.study == Study(second)
    desk.open(first.source)
    assert (desk.workspace.key, desk.study) == (key, first)


def test_borrowed_settings_bring_the_missing_codes_and_only_the_word_orders_that_fit(desk):
    desk.open(rows_file("a.csv", 1))
    other = edit(desk, edits.reading_also("missing_codes", "9"), edits.word_order("abc"))
    for source, orders in ((rows_file("b.csv", 2), (("a", "b", "c"),)), (Source.of_example("marks"), ())):
        desk.open(source)
        edit(desk, edits.settings_of(other, desk.pipeline.table(desk.study)))
        assert (fit(desk).data.options.missing_codes, fit(desk).data.options.word_orders) == (("9",), orders)


def test_two_files_of_one_name_are_told_apart(desk):
    desk.open(rows_file("a.csv", 1))
    desk.open(rows_file("a.csv", 2))
    assert list(desk.workspace.titles().values()) == ["a.csv", "a.csv (2)"]


def test_each_sheet_is_a_study(desk):
    desk.open(book := rows_and_matrix())
    rows = edit(desk, edits.shared(correlation="spearman"), edits.reading(last_row=41))
    desk.open(book, ReadOptions(sheet="Matrix"))
    assert desk.study == Study(book, ReadOptions(sheet="Matrix"))
    edit(desk, edits.setting(n=500), edits.settings_of(rows))
    assert fit(desk).n == 500 and fit(desk).settings.correlation == "auto"
    desk.open(book, ReadOptions(sheet="Rows"))
    assert desk.study == rows and fit(desk).n == 40
    assert list(desk.workspace.titles().values()) == ["book.xlsx · Rows", "book.xlsx · Matrix"]


@pytest.mark.parametrize(
    "content", [b"a,b\n1,2\n3,5\n", b"a,b\nfoo bar,x y\n", b"", b'{"format":"ggm-analysis"']
)
def test_a_file_that_cannot_be_analysed_leaves_the_study_whole_and_editable(desk, content):
    before = worked_on(desk)
    desk.open(Source("bad.csv", content))
    assert desk.study == before and len(desk.workspace.histories) == 1
    assert str(desk.workspace.notice.message).startswith("bad.csv was not opened.")
    desk.tell(None)
    assert desk.workspace.notice is None and edit(desk, edits.method("full")).method == "full"


def test_a_refused_file_can_be_opened_to_correct_its_reading(desk):
    desk.open(Source("odd.txt", b"a~b\n1~2\n3~5\n4~4\n7~1\n"))
    desk.show(desk.workspace.notice.history)
    edit(desk, edits.reading(separator="~"))
    assert fit(desk).model.names == ("a", "b")


def test_an_edit_that_is_refused_changes_nothing_and_says_why(desk):
    before = worked_on(desk)
    assert edit(desk, edits.reading(first_row=50)) == before
    assert desk.workspace.notice.message.code == "error.bad_row_order"


def test_an_emptied_graph_stays_empty_across_methods(desk):
    desk.open(Source.of_example("marks"))
    for change in ("given", edits.own(graph=()), "full", "given"):
        edit(desk, edits.method(change, fit(desk).graph.edges) if isinstance(change, str) else change)
    assert not fit(desk).graph.edges and fit(desk).settings.graph_from_data and fit(desk).p_value is None


def test_an_edge_waits_while_its_column_is_out(desk):
    desk.open(rows_file("a.csv", 1))
    edit(desk, edits.graph([("V1", "V2"), ("V3", "V4")], False), edits.use(["V1"], False))
    assert fit(desk).graph.edges == (("V3", "V4"),)
    edit(desk, edits.use(["V1"]))
    assert len(fit(desk).graph.edges) == 2


def test_a_result_returns_with_its_settings_and_answers_only_its_own_options(desk):
    desk.open(Source.of_example("marks"))
    desk.results.add(desk.study, result := bootstrap(fit(desk), resamples=5, seed=3))
    edit(desk, edits.showing(result))

    def shown():
        return runs.answer(
            whole(desk).current_results, Bootstrap, runs.asked(desk.study, Bootstrap, fit(desk))
        )

    for away in (
        edits.method("full"),
        edits.use(["algebra"], False),
        edits.analysis_options(Bootstrap, {"seed": 4}),
    ):
        assert shown() is result
        edit(desk, away)
        assert shown() is None
        desk.move(desk.workspace.key, -1)


def test_every_compared_pair_goes_into_the_report_and_the_saved_file(desk):
    desk.open(rows_file("a.csv", 1))
    for groups, count in (("ab", 5), ("ac", 5), ("ab", 9)):
        desk.results.add(desk.study, compare(fit(desk), "arm", list(groups), permutations=count))
    chosen = runs.for_report(desk.study, whole(desk).current_results)
    assert [(one.groups.labels, one.permutations) for one in chosen] == [(("a", "b"), 9), (("a", "c"), 5)]
    assert "making 2 comparisons" in report(fit(desk), *chosen)
    assert len(open_analysis(analysis_bytes(whole(desk))).results) == 3


def test_the_toolbar_names_the_rule_for_blanks_that_is_used(desk):
    rows = np.digitize(toys.ar1(0.6, 4).sample(200), [-0.5, 0.5]).tolist()
    rows[0][0] = ""
    desk.open(Source("items.csv", csv_bytes([NAMES[:4], *rows])))
    edit(desk, edits.shared(correlation="polychoric"))
    assert "sample.pairwise" in [notice.code for notice in fit(desk).notices]
    assert list(map(str, statistics_in_force(desk.study, fit(desk).data))) == ["Polychoric", "Pairwise"]
    edit(desk, edits.use(["V1"], False))
    assert list(map(str, statistics_in_force(desk.study, fit(desk).data))) == ["Polychoric"]


def test_the_toolbar_names_what_auto_chose_under_each_method(desk):
    desk.open(Source.of_example("wine"))
    for method, name in (("auto", "Robust"), ("ebicglasso", "Pearson"), ("test", "Robust")):
        edit(desk, edits.method(method))
        assert list(map(str, statistics_in_force(desk.study, fit(desk).data, fit(desk)))) == [name]


def test_a_doubt_that_was_settled_leaves_the_report(desk):
    desk.open(Source("s.csv", ITEMS.assign(paino=WEIGHT).to_csv(index=False).encode()))
    assert "perhaps a sampling weight" in report(whole(desk))
    edit(desk, edits.use(["paino"]))
    assert "perhaps a sampling weight" not in report(whole(desk))


def test_work_is_unsaved_from_an_edit_or_a_result_until_it_is_saved(desk):
    desk.open(Source.of_example("marks"))
    key, states = desk.workspace.key, [desk.unsaved]
    for step in (
        lambda: edit(desk, edits.method("full")),
        lambda: desk.move(key, -1),
        lambda: desk.results.add(desk.study, bootstrap(fit(desk), resamples=3)),
        lambda: desk.mark_saved(key),
    ):
        step()
        states.append(desk.unsaved)
    assert states == [False, True, False, True, False]


def test_a_closed_study_can_be_reopened_with_its_results(desk):
    before, key = worked_on(desk), desk.workspace.key
    desk.results.add(before, bootstrap(fit(desk), resamples=3))
    desk.close(key)
    desk.keep()
    assert desk.study is None
    desk.show(desk.workspace.notice.history)
    assert desk.study == before and len(whole(desk).current_results) == 1


def test_a_saved_file_opened_again_shows_what_was_saved_and_undo_returns(desk):
    desk.open(matrix_file())
    edit(desk, edits.setting(n=88), edits.method("test"))
    desk.open(saved := Source("a.ggm", analysis_bytes(whole(desk))))
    edit(desk, edits.setting(n=30))
    desk.open(saved)
    assert fit(desk).n == 88 and fit(desk).settings.method == "test"
    desk.move(desk.workspace.key, -1)
    assert fit(desk).n == 30


def test_simulated_rows_arrive_exactly_whatever_their_names(desk):
    rows, names = toys.ar1(0.5, 3).sample(3), ("id", "=1+1", "7")
    desk.open(Source.of_rows(rows, names), ReadOptions(header_row=1, kind="rows", columns=names))
    table = desk.pipeline.table(desk.study)
    assert table.names == names and np.array_equal(table.values, rows)


def test_the_fit_is_the_librarys(desk):
    study = worked_on(desk)
    expected = estimate(
        desk.pipeline.table(study), "glasso", penalty=0.3, correlation="spearman", covariates=["V5"]
    )
    assert fit(desk).edges == expected.edges != []


def test_one_file_too_many_is_refused_and_closes_none(desk):
    for k in range(MOST_OPEN + 1):
        desk.open(rows_file(f"{k}.csv", 0, 8))
    assert len(desk.workspace.histories) == MOST_OPEN
    assert desk.workspace.notice.message.code == "error.too_many_studies"
