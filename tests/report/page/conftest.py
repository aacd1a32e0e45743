"""The page in a real browser, opened as a file. All of these tests share one browser."""

import os
import shutil

import pytest
from selenium import webdriver

from tests.conftest import require
from tests.report.page.reader import POINTS, Reader
from tests.report.synthetic import stored

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-smooth-scrolling --window-size=1500,1100"
)


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("google-chrome")
    driver = shutil.which("chromedriver")
    require(program and driver, "Chromium or its driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in [*FLAGS.split(), profile, *["--no-sandbox"] * as_root]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, sha3hw, tmp_path, monkeypatch):
    """Makes the page of some points, from the folder `my runs`, and opens it."""
    monkeypatch.chdir(tmp_path)

    def open_it(points=POINTS, *flags, width=1280, address=""):
        stored(tmp_path / "my runs", points)
        sha3hw("page", "my runs", "--out", "page.html", *flags)
        reader = Reader(browser, tmp_path)
        reader.resize(width)
        reader.visit((tmp_path / "page.html").as_uri() + address)
        return reader

    yield open_it
    assert browser.get_log("browser") == []


@pytest.fixture
def page(open_page):
    return open_page()
