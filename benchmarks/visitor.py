"""A client of a running site, signed in as its admin."""

import http.client
import json
import time
from typing import Any
from urllib.parse import urlencode, urlsplit

from tests.command_line import CommandLine

SIGN_IN = """
import json
from django.test import Client
from medsite.actions.accounts import make_token
from medsite.models import User
admin, client = User.objects.earliest("pk"), Client()
client.force_login(admin)
cookie = "; ".join(f"{name}={each.value}" for name, each in client.cookies.items())
print(json.dumps({"Cookie": cookie, "Authorization": f"Bearer {make_token(admin, 'benchmarks')}"}))
"""


def credentials(recount: CommandLine) -> dict[str, str]:
    """The headers of a session for pages, and of a token for the API."""
    return json.loads(recount("shell", "--no-imports", "--command", SIGN_IN).output)


class Visitor:
    """One connection, kept open as a browser keeps it. Any answer but success raises."""

    def __init__(self, site: str, headers: dict[str, str]) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(site).netloc, timeout=600)
        self.headers = {**headers, "Content-Type": "application/json"}

    def ask(self, method: str, address: str, body: Any = None) -> bytes:
        self.connection.request(method, address, body and json.dumps(body), self.headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {address}: {response.status} {content[:300]!r}")
        return content

    def get(self, address: str, **parameters: Any) -> bytes:
        return self.ask("GET", f"{address}?{urlencode(parameters, doseq=True)}")

    def json(self, address: str, **parameters: Any) -> Any:
        return json.loads(self.get(address, **parameters))

    def retrain(self, event: int) -> None:
        """Returns when the worker has finished."""
        self.ask("POST", f"/api/events/{event}/training")
        while (job := self.json(f"/api/events/{event}/training"))["state"] != "done":
            if job["state"] == "failed":
                raise RuntimeError(job["message"])
            time.sleep(0.5)
