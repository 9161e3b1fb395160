"""Installs what the tests need beside Python packages: a browser, a voice, a font, the servers and the models."""

import os
import shutil
import subprocess
import sys

from indexer.pipeline import prepare_models
from tests.servers import SERVERS

DEBIAN_PACKAGES = {"chromium": "chromium", "espeak-ng": "espeak-ng", "valgrind": "valgrind", "ip": "iproute2"}


def install_programs():
    if not (missing := [package for program, package in DEBIAN_PACKAGES.items() if not shutil.which(program)]):
        return
    if not shutil.which("apt-get"):
        sys.exit(f"The tests need {', '.join(missing)}. Install them with your package manager.")
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--yes", *missing, "fonts-dejavu-core"], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    install_programs()
    prepare_models()
    for server in SERVERS:
        server.install()
