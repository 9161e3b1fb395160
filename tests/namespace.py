"""Linux namespaces, in which a test can have a tiny disk or no network without touching the machine."""

import subprocess
from contextlib import contextmanager


@contextmanager
def namespace(*kinds):
    """Yields the prefix that runs a command as root of a private world. `kinds` are "mount" and "net"."""
    flags = ["--user", *(f"--{kind}" for kind in kinds)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", *flags, "--map-root-user", "sh", "-c", "echo ready; cat"], **pipes) as holder:
        assert holder.stdout.readline(), "this system does not let users make namespaces"
        yield ["nsenter", f"--target={holder.pid}", *flags, "--preserve-credentials"]
