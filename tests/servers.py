"""Real servers from conda-forge, on loopback. Each keeps its port and its data when stopped and started again.

with OpenSearch() as server:
    server.url
    server.stop()
    server.start()
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from unittest import mock

import psycopg
import redis

from indexer import conda

START_WAIT = 180  # seconds, on a busy machine
# OpenSearch and PostgreSQL refuse to run as root. So root runs them as nobody, from a folder that nobody can read.
AS_ROOT = os.geteuid() == 0
NOBODY = 65534
UNPRIVILEGED = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if AS_ROOT else {}
INSTALL_SETTINGS = {"RECOUNT_MODELS": "/var/cache/recount-test-servers"} if AS_ROOT else {}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    package = ""
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.programs = self.install()
        self.folder = Path(tempfile.mkdtemp(prefix="recount-server-"))
        self.port = free_port()
        self.environment = {"PATH": f"{self.programs / 'bin'}:{os.defpath}", "HOME": str(self.folder)}
        self.process = None
        self.configure()
        if AS_ROOT:
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY, follow_symlinks=False)

    @classmethod
    def install(cls):
        with mock.patch.dict(os.environ, INSTALL_SETTINGS):
            return conda.install(cls.package.replace("=", "-"), [cls.package])

    def configure(self):
        """Writes what the server needs into its folder."""

    def start(self):
        """Returns once the server answers. Does nothing if it is running."""
        log = self.folder / "output.log"
        if self.process is None:
            with log.open("ab") as output:
                self.process = subprocess.Popen(self.command(), stdout=output, stderr=output, **self.options())
        deadline = time.monotonic() + START_WAIT
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.ping()
            except (OSError, redis.RedisError, psycopg.OperationalError):
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"{self.package} did not start:\n{log.read_text()[-4000:]}")

    def stop(self):
        """Without warning, as in a crash."""
        if self.process is not None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def options(self):
        return {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL, **UNPRIVILEGED}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class OpenSearch(Server):
    package = "opensearch=3.5"

    def __init__(self, for_speed=False):
        # The optimising compiler costs a short run more than it saves.
        self.java_options = "-Xms2g -Xmx2g" if for_speed else "-Xms512m -Xmx2g -XX:TieredStopAtLevel=1"
        super().__init__()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def configure(self):
        (installed,) = {path.parents[1] for path in self.programs.rglob("lib/opensearch-3*.jar")}
        # Its home must be writable, and the installation is shared.
        shutil.copytree(installed / "config", self.folder / "config")
        shutil.copytree(installed / "bin", self.folder / "bin")
        for name in ("plugins", "extensions", "logs", "tmp"):
            (self.folder / name).mkdir()
        for name in ("lib", "modules", "agent"):
            (self.folder / name).symlink_to(installed / name)
        self.environment |= {
            "OPENSEARCH_JAVA_HOME": str(self.programs / "lib/jvm"),
            "OPENSEARCH_TMPDIR": str(self.folder / "tmp"),
            "OPENSEARCH_JAVA_OPTS": f"{self.java_options} -XX:-AlwaysPreTouch",
        }

    def command(self):
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "http.max_content_length": "10mb",  # as on the smallest hosted servers
            "indices.breaker.total.use_real_memory": "false",  # or garbage that awaits collection refuses requests
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        return [self.folder / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]

    def ping(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=5s", timeout=10).close()


class Redis(Server):
    package = "redis-server"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        # Nothing is saved, so a restart loses every message: the worst case for Recount.
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def ping(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()


class PostgreSQL(Server):
    package = "postgresql=17"
    stop_signal = signal.SIGQUIT  # as abrupt as SIGKILL, but its child processes go too

    @property
    def url(self):
        return f"postgres://recount@127.0.0.1:{self.port}/postgres"

    def new_database(self, name):
        """The URL of an empty database."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(psycopg.sql.SQL("CREATE DATABASE {}").format(psycopg.sql.Identifier(name)))
        return self.url.removesuffix("postgres") + name

    def command(self):
        if not (self.folder / "data").exists():
            create = ["initdb", "data", "--username=recount", "--auth=trust", "--encoding=UTF8", "--no-sync"]
            subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **self.options())
        return ["postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def ping(self):
        psycopg.connect(self.url).close()


SERVERS = (OpenSearch, Redis, PostgreSQL)
