import pytest

from ggm_core.study.desk import Desk
from ggm_core.study.vault import Vault


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GGM_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def desk():
    return Desk(Vault("secret", "tab"))
