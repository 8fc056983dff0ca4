import subprocess
import sys


def test_a_declaration_made_before_first_use_replaces_the_packages_own():
    code = """
import ggm_core as ggm
words = ggm.Message.of("Mine", "我的")
ggm.register_method(ggm.Method("full", words, words, print))
print(ggm.Settings("full").estimator.title, ggm.Settings("test").alpha)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["Mine", "0.05"]
