"""Runs `recount` as a user would, in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

MANAGE = Path(__file__).parent.parent / "manage.py"


class CommandLine:
    """`settings` are RECOUNT_ variables without the prefix. Leaving the context kills what `start` started."""

    def __init__(self, data, **settings):
        self.data = data
        self.env = os.environ | {f"RECOUNT_{name}": str(value) for name, value in {"DATA": data, **settings}.items()}
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.kill()
            process.communicate()

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        out, errors = process.communicate(timeout=300)
        assert process.returncode == status, errors
        assert "Traceback" not in errors
        return subprocess.CompletedProcess(process.args, status, out, errors)

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").stdout.splitlines()]

    def start(self, *arguments):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.started.append(subprocess.Popen(command, env=self.env, text=True, **pipes))
        return self.started[-1]


def eventually(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.1)
    return value
