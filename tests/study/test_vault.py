"""Work comes back to its own tab alone, and what cannot is reported."""

import os
import stat
import time

import pytest

from ggm_core import bootstrap
from ggm_core.study import edits, vault
from ggm_core.study.desk import Desk
from ggm_core.study.source import Source
from ggm_core.study.vault import Vault
from tests.study.files import rows_file


@pytest.fixture
def kept(desk):
    desk.open(Source.of_example("marks"))
    desk.open(rows_file("private.csv", 1))
    desk.apply(desk.workspace.key, edits.method("full"))
    desk.results.add(desk.study, bootstrap(desk.pipeline.fit(desk.study), resamples=3))
    desk.keep()
    return desk


def later(secret="secret", tab="tab"):
    return Desk(Vault(secret, tab))


def test_it_comes_back_to_its_own_tab_alone(kept):
    again = later()
    assert again.workspace == kept.workspace and again.unsaved
    assert again.finished(again.study)[0].table() == kept.finished(kept.study)[0].table()
    assert later(secret="other").study is later(tab="other").study is None


@pytest.mark.skipif(os.name == "nt", reason="Windows protects a user's own folders by access lists")
def test_only_the_owner_can_read_it_and_no_name_gives_anything_away(kept):
    paths = [vault.root(), *vault.root().rglob("*")]
    assert len(paths) == 6
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o700, 0o600}
    assert not [path for path in paths if "secret" in path.name or "private" in path.name]


def test_a_closed_file_leaves_the_disk(kept):
    kept.close(kept.workspace.key)
    kept.tell(None)
    kept.keep()
    assert Vault("secret", "tab").names() == ["workspace.json"]


def test_erasing_takes_the_duplicates_and_drops_a_late_write(kept):
    own, twin = Vault("secret", "tab"), Vault("secret", "twin")
    twin.copy_from(own)
    assert later(tab="twin").workspace == kept.workspace
    own.erase()
    own.write("late", b"result")
    assert list(vault.root().iterdir()) == []


def test_a_damaged_file_is_named_and_the_others_come_back(kept):
    next(vault.root().rglob("source-*")).write_bytes(b"a,b\n1,2\n")
    again = later()
    assert again.study.source.name == "marks.csv" and "private.csv" in str(again.workspace.notice.message)


def test_a_damaged_result_is_counted_and_a_damaged_workspace_is_reported(kept):
    next(vault.root().rglob("result-*")).write_bytes(b"{")
    again = later()
    assert again.finished(again.study) == [] and again.results.lost == 1
    next(vault.root().rglob("workspace.json")).write_bytes(b"[]")
    assert later().workspace.notice.message.code == "tab.lost"


def test_a_disk_that_cannot_be_written_is_reported_and_work_goes_on(state_folder):
    state_folder.write_text("a file, where a folder should be")
    desk = Desk(own := Vault("secret", "tab"))
    desk.open(rows_file("a.csv", 1))
    desk.keep()
    assert own.failure and desk.pipeline.fit(desk.study).n == 60


def test_old_work_goes_and_then_the_least_recent_while_there_is_too_much(monkeypatch):
    vaults = {days: Vault(str(days), "tab") for days in (0, 1, 2, vault.KEPT_DAYS + 1)}
    for days, one in vaults.items():
        before = set(vault.root().glob("*/*"))
        one.write("file", b"x" * 100)
        (folder,) = set(vault.root().glob("*/*")) - before
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    vault.clear_old()
    assert [one.exists() for one in vaults.values()] == [True, True, True, False]
    monkeypatch.setattr(vault, "MOST_BYTES", 250)
    vault.clear_old()
    assert [one.exists() for one in vaults.values()] == [True, True, False, False]
