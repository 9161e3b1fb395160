"""Runs `recount` as a user would, in a process of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
PATIENCE = 600  # seconds


class CommandLine:
    """`settings` are RECOUNT_ variables without the prefix. Leaving the context kills what `start` started."""

    def __init__(self, data, program=(sys.executable, ROOT / "manage.py"), **settings):
        self.data, self.program, self.started = data, program, []
        self.env = os.environ | {f"RECOUNT_{name}": str(value) for name, value in {"DATA": data, **settings}.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.kill()
            process.wait()

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        watchdog = threading.Timer(PATIENCE, process.kill)  # a wait with a timeout polls, and would blur timings
        watchdog.start()
        try:
            assert process.wait() == status, process.log
        finally:
            watchdog.cancel()
        assert "Traceback" not in process.log
        return process

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").output.splitlines()]

    def start(self, *arguments):
        self.started.append(Process([*self.program, *map(str, arguments)], self.env))
        return self.started[-1]

    def serve(self, *arguments):
        """The process, once it listens, and the site's address."""
        process = self.start("serve", *arguments, "--port", 0)
        return process, process.wait_for(r"http://127\.0\.0\.1:\d+")


class Process(subprocess.Popen):
    """It writes to files, so that it never blocks on a pipe that nobody reads."""

    def __init__(self, command, env):
        self.folder = tempfile.TemporaryDirectory()
        with self.file("output").open("w") as output, self.file("log").open("w") as log:
            super().__init__(command, env=env, cwd=self.folder.name, stdout=output, stderr=log)

    def file(self, name):
        return Path(self.folder.name, name)

    @property
    def output(self):
        return self.file("output").read_text()

    @property
    def log(self):
        return self.file("log").read_text()

    def wait_for(self, pattern):
        """The first text that matches, in either stream."""

        def found():
            has_ended = self.poll() is not None
            match = re.search(pattern, self.output + self.log)
            assert match or not has_ended, self.log
            return match

        return eventually(found)[0]

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)


def eventually(condition, seconds=240):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.1)
    return value
