import os

import pytest

from ggm_core import GGMError
from ggm_core.writing import Destination, check_destinations


def test_only_a_file_of_the_same_kind_is_replaced(tmp_path):
    path = tmp_path / "new" / "a.txt"
    Destination(path, b"ours").write(b"ours, first")
    Destination(path, b"ours").write(b"ours, second")
    with pytest.raises(GGMError, match="left alone"):
        Destination(path, b"other").write(b"other")
    assert path.read_bytes() == b"ours, second" and list(path.parent.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.txt"
    path.write_bytes(b"ours, first")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(GGMError, match="No space"):
        Destination(path, b"ours").write(b"ours, second")
    assert path.read_bytes() == b"ours, first" and list(tmp_path.iterdir()) == [path]


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "a").write_bytes(b"ours")
    os.link(tmp_path / "a", tmp_path / "b")
    with pytest.raises(GGMError, match="is an input"):
        check_destinations([Destination(tmp_path / "b", b"ours")], [tmp_path / "a"])


@pytest.mark.parametrize("second", ["a", "a/b", "c/../a"])
def test_two_outputs_cannot_share_a_place(tmp_path, second):
    with pytest.raises(GGMError, match="Two outputs"):
        check_destinations([Destination(tmp_path / name, b"") for name in ("a", second)])
    assert not list(tmp_path.iterdir())
