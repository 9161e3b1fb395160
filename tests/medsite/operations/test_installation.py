"""Recount as a package, away from the checkout. Its dependencies are borrowed from the tests' environment."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from indexer import ffmpeg
from indexer.cache import model_folder
from tests.command_line import ROOT, CommandLine, eventually
from tests.medsite.operations.collection import count
from tests.namespace import namespace

BROWSE = """
import re, sys, urllib.parse, urllib.request
browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
def read(address, form=None):
    return browser.open(urllib.parse.urljoin(sys.argv[1], address), form).read().decode(errors="replace")
read("")
page = read("/?q=a+sailboat")
for address in re.findall(r'(?:src|href)="(/static/[^"#]+|/[^"]*thumbnail[^"]*)', page):
    read(address)
print(page, read("/health"))
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own, so that it holds what is not yet committed too."""
    folder = tmp_path_factory.mktemp("repository")
    ignored = [line.rstrip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored), dirs_exist_ok=True)
    git = ["git", "-C", folder, "-c", "user.name=tests", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--no-verify", "--message=all"]):
        run(*git, *step)
    return folder


def install(package, folder):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (site,) = folder.glob("lib/*/site-packages")
    # The checkout is not reached this way: Python reads no .pth file in a folder that a .pth file adds.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(
        folder / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        package,
    )
    return site


def test_a_wheel_and_a_git_url_serve_offline_for_a_user_who_is_not_root(repository, collection, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    sites = [install(wheel, tmp_path / "wheel"), install(f"git+file://{repository}", tmp_path / "git")]
    from_wheel, from_git = ({file.relative_to(site) for file in site.glob("[idm]*/**/*")} for site in sites)
    assert from_wheel == from_git

    (videos := tmp_path / "videos").mkdir()
    for name in ("sailing0.mp4", "forecast.mp4", "notice.mp4"):
        shutil.copy2(collection / name, videos)
    with namespace("mount", "net") as inside:
        run(*inside, "ip", "link", "set", "lo", "up")
        for folder in (tmp_path / "wheel", sys.prefix, model_folder(), videos):
            run(*inside, "mount", "--bind", "--read-only", folder, folder)
        as_user = [*inside, "unshare", "--user", "--map-user=1000", "--map-group=1000"]
        with CommandLine(
            tmp_path / "library", [*as_user, tmp_path / "wheel/bin/recount"], MODELS=model_folder()
        ) as recount:
            recount.env |= {"HOME": str(tmp_path / "home"), "PATH": f"{ffmpeg.program_folder()}:{os.environ['PATH']}"}
            server, site = recount.serve(videos)
            eventually(lambda: count(recount, "job WHERE state IN ('done', 'failed')") == 3)
            page = run(*inside, sys.executable, "-c", BROWSE, server.wait_for(rf"{site}\S+"))
    assert "sailing0.mp4" in page
    assert count(recount, "video") == 3
    assert "Traceback" not in server.log, server.log
