import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from ggm_core.text import LANGUAGES, PLACEHOLDER, catalogue, flatten, translate

ROOT = Path(__file__).parents[1]


def test_the_catalogues_have_the_same_keys():
    assert catalogue("en").keys() == catalogue("zh").keys()


def test_a_text_takes_the_same_values_in_both_languages():
    def names(text):
        return {match[1] for match in PLACEHOLDER.finditer(text) if match[2] is None}

    assert [key for key, text in catalogue("en").items() if names(text) != names(catalogue("zh")[key])] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_key_is_defined_twice(language):
    files = (ROOT / "ggm_core/text" / language).rglob("*.toml")
    keys = Counter(key for file in files for key, _ in flatten(tomllib.loads(file.read_text("utf-8"))))
    assert [key for key, times in keys.items() if times > 1] == []


def test_every_key_that_the_source_names_exists():
    source = "".join(
        file.read_text("utf-8") for top in ("ggm_core", "pages") for file in (ROOT / top).rglob("*.py")
    )
    keys = {*re.findall(r'(?<![\w.])(?:t|translate|Message)\(\s*"(\w+\.[\w.]+)"', source)}
    keys |= {f"error.{code}" for code in re.findall(r'GGMError\(\s*"(\w+)"', source)}
    assert len(keys) > 50
    assert keys - catalogue("en").keys() == set()


def test_a_value_is_never_read_as_a_template():
    assert "“%{known}”" in translate("error.unknown_variable", name="%{known}", known=["a"])
