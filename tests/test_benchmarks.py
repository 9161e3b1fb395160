"""The table of timings leaves nothing out. Its figures are not looked at."""

import re
import subprocess
import sys

import pytest
from django.urls import resolve

from benchmarks.interfaces import time_library
from benchmarks.visitor import visit
from indexer.store import open_store
from tests.analyses import Footage
from tests.command_line import ROOT
from tests.medsite.pages.test_access import calls, plain

# The first is used once, to sign the visitor in. The others are Django's and Django Ninja's own.
UNTIMED = re.compile(r"sign-in/<secret>/|admin/.+|api/(docs|openapi.json)?")


@pytest.fixture
def table(recount, tmp_path):
    real, footage = tmp_path / "real", Footage()
    real.mkdir()
    open_store(real, "").put(footage.library(5, "cooking") + footage.library(15))
    subprocess.run(
        [sys.executable, "-m", "benchmarks.large_library", real, "70"], env=recount.env, cwd=ROOT, check=True
    )
    visit(recount, "--no-worker")[0].kill()  # as `benchmarks.search` does first, which leaves a token
    return time_library(recount.data, runs=1)


def test_every_command_page_operation_and_class_is_timed(table):
    commands = {file.stem for file in ROOT.glob("medsite/management/commands/[a-z]*.py")}
    assert commands - set(re.findall(r"`(\w+)", " ".join(table["Command"]))) == {"copy_store"}  # it needs a server

    asked = re.findall(r"`(\w+) ([^?`]+)", re.sub(r"{\w+}", "1", " ".join([*table["Page"], *table["API"]])))
    timed = {(method, plain(resolve(address).route) or "/") for method, address in asked}
    for method, route in calls():
        is_timed = (method, route) in timed if route.startswith("api/") else {("GET", route), ("POST", route)} & timed
        assert is_timed or UNTIMED.fullmatch(route), (method, route)

    python = (ROOT / "docs/reference.md").read_text().partition("## Python")[2]
    documented = re.findall(r"^\| `[\w.]*?(\w+)\(", python, re.MULTILINE)
    assert len(documented) == 6
    assert set(documented) <= set(re.findall(r"\w+", " ".join(table["Python"])))
