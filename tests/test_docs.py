"""The manual's examples run, in order, on the sample footage. A block marked `console` or `text` is not run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.visitor import visit
from tests.command_line import ROOT, CommandLine

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    subprocess.run([sys.executable, ROOT / "docs/sample/footage.py", folder / "Videos"], check=True)
    with CommandLine(folder / "library") as recount:
        recount("index", folder / "Videos")
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda p: p.name)
def test_the_examples_run(page, sample, recount, tmp_path):
    shutil.copytree(sample / "library", recount.data)
    (home := tmp_path / "home").mkdir()
    (home / "Videos").symlink_to(sample / "Videos")
    env = recount.env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    if "$SITE" in page.read_text():
        _, visitor = visit(recount, "--no-worker")
        env |= {"SITE": visitor.site, "TOKEN": visitor.token}
    for language, code in EXAMPLE.findall(page.read_text()):
        done = subprocess.run([*RUNNERS[language], code], cwd=home, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


def test_the_reference_lists_every_command_and_setting():
    reference = (ROOT / "docs/reference.md").read_text()
    commands = {file.stem for file in ROOT.glob("medsite/management/commands/[a-z]*.py")}
    assert commands <= set(re.findall(r"^\| `(\w+)", reference, re.MULTILINE))
    source = "".join(file.read_text() for package in ("indexer", "medsite") for file in (ROOT / package).rglob("*.py"))
    settings = set(re.findall(r'(?:env\.\w+\("|"RECOUNT_)([A-Z_]+)"', source))
    assert settings == set(re.findall(r"^\| `RECOUNT_(\w+)", reference, re.MULTILINE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
