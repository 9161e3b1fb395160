"""A client of a running site, signed in as its admin."""

import re
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import requests

from tests.command_line import CommandLine, Process


@dataclass
class Visitor:
    """One connection, kept open as a browser keeps it. `dataclasses.replace` gives another."""

    site: str
    cookies: dict[str, str]
    token: str = ""

    @cached_property
    def session(self) -> requests.Session:
        session = requests.Session()
        session.trust_env = False  # no proxy
        return session

    def ask(self, method: str, address: str, **request: Any) -> requests.Response:
        """Pages go by the session, and the API by the token. A failure raises, and a redirect is not followed."""
        if address.startswith("/api/"):
            request["headers"] = {"Authorization": f"Bearer {self.token}"}
        else:
            csrf = next((value for name, value in self.cookies.items() if name.endswith("csrf")), "")
            request |= {"cookies": self.cookies, "headers": {"X-CSRFToken": csrf}}
        response = self.session.request(method, self.site + address, allow_redirects=False, **request)
        if not response.ok or response.headers.get("Location", "").startswith("/sign-in/?"):
            raise RuntimeError(f"{method} {address}: {response.status_code} {response.text[-600:]!r}")
        self.session.cookies.clear()
        self.cookies |= response.cookies.get_dict()
        return response

    def get(self, address: str, **parameters: Any) -> requests.Response:
        return self.ask("GET", address, params=parameters)

    def json(self, address: str, **parameters: Any) -> Any:
        return self.get(address, **parameters).json()

    def retrain(self, event: int) -> None:
        """Returns when the worker has finished."""
        self.ask("POST", f"/api/events/{event}/training")
        while (job := self.json(f"/api/events/{event}/training"))["state"] != "done":
            if job["state"] == "failed":
                raise RuntimeError(job["message"])
            time.sleep(0.5)


def visit(recount: CommandLine, *arguments: object) -> tuple[Process, Visitor]:
    """Starts `recount serve`, signs in by the link that it prints, and makes a token."""
    server, site = recount.serve(*arguments)
    visitor = Visitor(site, {})
    visitor.get(server.wait_for(r"/sign-in/\S+/"))
    page = visitor.ask("POST", "/account/tokens/", data={"name": "benchmarks"}).text
    (visitor.token,) = re.findall(r"recount_[\w-]+", page)
    return server, visitor
