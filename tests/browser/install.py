"""Installs a browser for the tests if the machine has none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from tests.browser.driver import launch


def has_browser():
    with sync_playwright() as playwright:
        return launch(playwright) is not None


def main():
    if has_browser():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        packages = [
            "apt-get",
            "install",
            "-y",
            "-qq",
            "--no-install-recommends",
            "chromium",
            "fonts-noto-cjk",
        ]
        subprocess.run(packages, check=False, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    if not has_browser():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)


if __name__ == "__main__":
    main()
