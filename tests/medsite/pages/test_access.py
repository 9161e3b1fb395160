"""Every address in the URLconf, as a stranger and as each role."""

import re
from copy import deepcopy
from itertools import product

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from medsite.actions import accounts, notes
from medsite.analyses import store
from medsite.api.urls import api
from medsite.models import Folder, Job, Role, Token
from tests.medsite.pages.conftest import pages, sign_in

STRANGER = 0

# The least role that may use each address. A method in front makes an exception for that method.
RULES = {
    STRANGER: "sign-in/ sign-in/<secret>/ health",
    Role.VIEWER: """
        / results/ results.<key> results/mark/ results/picture/
        videos/<video_id>/ videos/<video_id>/thumbnail/ videos/<video_id>/play/ videos/<video_id>/evidence.<key>
        videos/<video_id>/transcript/ videos/<video_id>/transcript.<key>
        events/ events/labels.csv events/knowledge/ events/<event_id>/ events/<event_id>/examples/
        events/<event_id>/labels.csv events/<event_id>/states/ events/<event_id>/evidence/ events/<event_id>/training/
        library/ library/status/
        sign-out/ welcome/ account/ account/tokens/ account/tokens/<token_id>/revoke/
        api/ api/docs api/openapi.json api/search api/search/export api/search/picture api/progress
        api/videos/<video_id> api/videos/<video_id>/recounting api/videos/<video_id>/thumbnail
        api/videos/<video_id>/file api/videos/<video_id>/transcript
        GET:api/events GET:api/events/<event_id> GET:api/events/<event_id>/labels GET:api/labels
        GET:api/events/<event_id>/training api/events/<event_id>/versions GET:api/events/<event_id>/whitelist
        GET:api/events/<event_id>/verdicts GET:api/events/<event_id>/blind-review GET:api/folders GET:api/files
    """,
    Role.EDITOR: """
        results/save/ videos/<video_id>/examples/ videos/<video_id>/notes/ videos/<video_id>/corrections/
        examples/<label_id>/remove/ notes/<note_id>/delete/ corrections/<correction_id>/undo/
        events/add/ events/import/ events/<event_id>/edit/ events/<event_id>/concepts/ events/<event_id>/threshold/
        events/<event_id>/verdicts/<video_id>/ events/<event_id>/review/ events/<event_id>/review/answer/
        events/<event_id>/blind-review/ events/<event_id>/blind-review/judge/
        api/videos/<video_id>/notes api/videos/<video_id>/notes/<note_id> api/videos/<video_id>/corrections
        api/videos/<video_id>/corrections/<correction_id>
        api/events api/saved-searches api/events/<event_id> api/events/<event_id>/labels api/labels
        api/events/<event_id>/whitelist api/events/<event_id>/speech-threshold api/events/<event_id>/verdicts
        api/events/<event_id>/review-queue api/events/<event_id>/blind-review api/events/<event_id>/blind-review/next
    """,
    Role.ADMIN: """
        events/<event_id>/delete/ events/<event_id>/retrain/ events/<event_id>/versions/<number>/use/
        library/folders/ library/folders/<folder_id>/remove/ library/uploads/ library/files/<file_id>/retry/
        library/forget-offline/ library/subfolders/ events/retrain/
        people/ people/<user_id>/link/ people/<user_id>/role/ people/<user_id>/remove/
        admin/
        DELETE:api/videos/<video_id> DELETE:api/events/<event_id> api/events/<event_id>/training
        api/events/<event_id>/versions/<number>/use
        api/folders api/folders/<folder_id> api/files api/files/<file_id>/retry api/people api/people/<user_id>
    """,
}
LEAST_ROLE = {rule: role for role, rules in RULES.items() for rule in rules.split()}


def plain(route):
    """As it is written in RULES, whether it was made by path() or by a regular expression."""
    return re.sub(r"<\w+:", "<", re.sub(r"\(\?P(<\w+>).*?\)", r"\1", route)).strip("^$")


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + plain(str(each.pattern))
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route or "/"]


def calls():
    """Pages take GET and POST. The API's own schema says what else it takes."""
    paths = api.get_openapi_schema()["paths"]
    stated = {re.sub(r"{(\w+)}", r"<\1>", path[1:]): [*map(str.upper, methods)] for path, methods in paths.items()}
    return [(method, route) for route in routes() for method in stated.get(route, ["GET", "POST"])]


def rule_of(route):
    return "admin/" if route.startswith("admin/") else route


def least_role(method, route):
    return LEAST_ROLE.get(f"{method}:{route}", LEAST_ROLE.get(rule_of(route)))


def test_every_address_has_a_stated_role_and_every_rule_an_address():
    assert {rule_of(route) for route in routes()} == {rule.rpartition(":")[2] for rule in LEAST_ROLE}


@pytest.fixture
def address(event, videos, tmp_path):
    """Fills a route in with things that exist and are the caller's own, so that no 404 can hide a missing check."""
    video = videos["regatta"]
    Job.objects.create(kind=Job.Kind.TRAIN, target=event.pk, state=Job.State.DONE)
    values = {
        "video_id": video.pk,
        "event_id": event.pk,
        "object_id": event.pk,
        "number": 1,
        "label_id": event.labels.first().pk,
        "file_id": video.file.pk,
        "folder_id": Folder.objects.create(path=tmp_path).pk,
        "correction_id": notes.correct_transcript(video, 0, 1, "Hello").pk,
        "user_id": sign_in(Client(), Role.ADMIN, "colleague").pk,
        "app_label": "medsite",
    }

    def fill(route, user):
        own = {"key": "srt" if "transcript" in route else "csv"}
        if user and "<note_id>" in route:
            own["note_id"] = notes.add_note(video, user, 1, "Mine").pk
        if user and "<token_id>" in route:
            own["token_id"] = Token.objects.create(user=user, digest="mine").pk
        return "/" + re.sub(r"<(\w+)>", lambda name: str((values | own).get(name[1], 1)), route).lstrip("/")

    return fill


def is_refused(response):
    """Django's admin sends whoever it refuses on to its sign-in page, or to its index, which does that."""
    is_sent_away = re.match(r"/sign-in/\?next=|/admin/(login/.*)?$", response.get("Location", ""))
    return response.status_code in (401, 403) or bool(is_sent_away)


class Caller(Client):
    def __init__(self, role):
        super().__init__()
        self.role, self.user = role, sign_in(self, role) if role else None

    def attempt(self, method, route, address):
        """The answer to one request, whose changes are then undone."""
        cookies = deepcopy(self.cookies)
        with transaction.atomic():
            url = accounts.sign_in_link("") if "<secret>" in route else address(route, self.user)
            response = self.generic(method, url if route.startswith("admin/") else f"{url}?q=sailboat")
            transaction.set_rollback(True)
        self.cookies = cookies
        return response


def test_each_role_reaches_what_it_may_and_nothing_more(address, recordings):
    callers, faults = [Caller(role) for role in (STRANGER, *Role)], []
    for (method, route), caller in product(calls(), callers):
        response = caller.attempt(method, route, address)
        status, may = response.status_code, caller.role >= least_role(method, route)
        if method == "DELETE" and status == 204:
            store().put([recordings["regatta"][0]])  # no rollback reaches the store
        # Django's admin refuses admins too, for the changes that only the site's pages make; and api/ is a bare 404.
        if status == 405 or route == "api/" or (may and route.startswith("admin/") and route != "admin/"):
            continue
        if is_refused(response) == may or status == 404:
            faults.append(f"{method} {route} as {caller.user or 'a stranger'}: {status}")
    assert not faults, "\n".join(faults)


def test_no_page_offers_what_the_role_may_not_do(event, videos):
    for caller in map(Caller, (Role.VIEWER, Role.EDITOR)):
        text = "".join(caller.get(address).text for address in pages(event, videos["regatta"]))
        offered = set(re.findall(r'(?:href|action|hx-get|hx-post)="(/(?!static/)[^"?#]*)', text))
        needed = {least_role("GET", plain(resolve(path).route) or "/") for path in offered}
        assert max(needed) == caller.role


def test_a_viewer_may_mark_a_search_but_not_label_by_it(event, videos, client):
    sign_in(client, Role.VIEWER)
    mark = {"video": videos["pier"].pk, "mark": "right", "shown": 20}
    assert client.post("/results/mark/?q=sailboat", mark).status_code == 200
    assert client.post("/results/mark/?q=sailboat", mark | {"label_for": event.pk}).status_code == 403
    assert not videos["pier"].labels.exists()


def test_nobody_touches_the_tokens_or_notes_of_another(videos, client):
    other = sign_in(Client(), Role.EDITOR, "other")
    token, note = Token.objects.create(user=other, digest="theirs"), notes.add_note(videos["bay"], other, 1, "Theirs")
    sign_in(client, Role.EDITOR)
    assert client.post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    assert client.post(f"/notes/{note.pk}/delete/").status_code == 403
    assert (other.token_set.count(), other.note_set.count()) == (1, 1)
