"""Real processes and a real browser for the tests."""

import os
import re
import subprocess
import time
from collections import Counter

import pytest
from playwright.sync_api import expect, sync_playwright
from table import FINGER, PHONE, Table

# The machine may be busy. Nothing here measures speed.
PATIENCE_SECONDS = 90
expect.set_options(timeout=PATIENCE_SECONDS * 1000)

TALLY = Counter()


def pytest_addoption(parser):
    parser.addoption("--games", type=int, default=14, help="how many seeded games to play to the end")


def pytest_terminal_summary(terminalreporter):
    if TALLY:
        terminalreporter.write_line(
            ", ".join(f"{count} {name}" for name, count in TALLY.items()).replace("_", " ")
        )


@pytest.fixture
def tally():
    """Counts that are printed after the run."""
    return TALLY


class Programs:
    """Starts `sprouts` commands in a folder of their own, and ends them."""

    def __init__(self, folder):
        self.folder = folder
        self.running = []
        # The user's own database and settings stay out of the tests.
        kept = {name: value for name, value in os.environ.items() if not name.startswith("SPROUTS_")}
        self.context = {"cwd": folder, "env": {**kept, "XDG_DATA_HOME": str(folder), "NO_COLOR": "1"}}

    def start(self, *arguments):
        log = self.folder / f"{len(self.running)}.log"
        with log.open("w") as output:
            command = [os.environ["SPROUTS_BIN"], *arguments]
            self.running.append(subprocess.Popen(command, stdout=output, stderr=output, **self.context))
        return log

    def serve(self, announcement, *arguments):
        """Starts a server, and returns the URL that follows `announcement` in its output."""
        log = self.start(*arguments)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.running[-1].poll() is None and time.monotonic() < deadline:
            if found := re.search(announcement + r".*?(https?://[\w.]+:\d+)\D", log.read_text()):
                return found[1]
            time.sleep(0.05)
        pytest.fail(f"the server did not start:\n{log.read_text()}")

    def output(self, *arguments):
        command = [os.environ["SPROUTS_BIN"], *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True, **self.context).stdout

    def stop(self):
        for process in self.running:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    started = Programs(tmp_path_factory.mktemp("sprouts"))
    yield started
    started.stop()


@pytest.fixture(scope="module")
def game_url(programs):
    think = f"{PATIENCE_SECONDS}s"
    return programs.serve(
        "Play at", "play", "--listen", "127.0.0.1:0", "--think", think, "--memory", "128MiB"
    )


@pytest.fixture
def table(open_page, game_url):
    return Table(open_page(game_url))


@pytest.fixture
def phone(open_page, game_url):
    return Table(open_page(game_url, **PHONE, **FINGER))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=["--disable-gpu"])


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if one throws or asks another server for anything."""
    contexts, faults = [], []

    def opened(url, **options):
        options = {"viewport": {"width": 1280, "height": 860}, "reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
