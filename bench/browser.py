"""Opens the built playground in headless Chromium, for its benchmark and its tests."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "build/web/site"


@contextmanager
def chromium() -> Iterator["Browser"]:
    # Only those who open a browser need Playwright.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium")


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Gives the folder's address, as `./dev playground` would."""
    command = [sys.executable, str(ROOT / "web/serve.py"), str(folder), "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        try:
            yield next(word for word in server.stdout.readline().split() if "://" in word)
        finally:
            server.terminate()
