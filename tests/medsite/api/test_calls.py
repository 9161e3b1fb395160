import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from medsite.jobs.runner import run_now
from medsite.models import Job, Role, Video
from tests.medsite.api.conftest import CAKE, Api

GREETING = '"happy birthday"'


def ids(answer):
    return {result["id"] for result in answer["results"]}


def test_search_gives_hits_with_evidence_in_pages(api, cakes):
    first, rest = (api("get", "/search", {"q": GREETING, "limit": 3, "offset": offset}) for offset in (0, 3))
    assert (first["more"], rest["more"]) == (True, False)
    assert ids(first) | ids(rest) == {video.pk for video in cakes}
    assert "speech" in {each["type"] for each in first["results"][0]["evidence"]}


def test_results_export_as_a_spreadsheet(api, cakes):
    response = api.get("/api/search/export", {"q": GREETING, "format": "csv"})
    rows = csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig")))
    assert {row["video"] for row in rows} == {str(video.file) for video in cakes}


def test_an_event_is_labelled_trained_searched_and_rolled_back(api, cakes):
    event = api("post", "/events", {"name": "birthday party"})["id"]
    for video, kind in [(cakes[0], "positive"), (cakes[1], "positive"), (Video.objects.earliest("pk"), "negative")]:
        api("put", f"/events/{event}/labels", {"video_id": video.pk, "kind": kind})
    for address, version in [("training", 1), ("training", 2), ("versions/1/use", 1)]:
        assert api("post", f"/events/{event}/{address}", status=202)["state"] == "waiting"
        list(run_now(Job.Kind.TRAIN, [event]))
        assert api("get", f"/events/{event}/training")["state"] == "done"
        assert api("get", f"/events/{event}")["version"] == version
    assert ids(api("get", "/search", {"event": event, "all": True, "limit": 4})) == {video.pk for video in cakes}

    video = cakes[-1].pk
    seen = api("get", f"/videos/{video}/recounting", {"event": event})["evidence"][0]
    api("put", f"/events/{event}/verdicts", {**seen, "video_id": video, "right": True})
    assert api("get", f"/events/{event}/verdicts")["right"] == 1
    assert not {result["id"] for result in api("get", f"/events/{event}/review-queue")} & {cakes[0].pk, cakes[1].pk}
    api("put", f"/events/{event}/whitelist", {"concept": "candle", "allowed": False})
    assert {entry["concept"]: entry["allowed"] for entry in api("get", f"/events/{event}/whitelist")}["candle"] is False

    trial = api("get", f"/events/{event}/blind-review/next")
    judgement = {
        "video_id": trial["video_id"],
        "shows_event": trial["video_id"] in [video.pk for video in cakes],
        "seconds": 2,
    }
    api("post", f"/events/{event}/blind-review", judgement)
    assert api("get", f"/events/{event}/blind-review")["accuracy"] == 1


def test_labels_go_out_and_come_back(api, cakes):
    event = api("post", "/saved-searches", {"name": "cake", "right": [cakes[0].pk], "wrong": [cakes[1].pk]})["id"]
    exported = api.get("/api/labels").content
    api("delete", f"/events/{event}")
    imported = api.post("/api/labels", {"file": SimpleUploadedFile("labels.csv", exported)})
    assert imported.json() == {"labels": 2, "changed": 2}
    assert api.get("/api/labels").content == exported


def test_notes_and_corrections_are_searchable_at_once(api, cakes):
    video = cakes[0].pk
    api("post", f"/videos/{video}/notes", {"text": "Grandmother's jubilee"})
    correction = api("post", f"/videos/{video}/corrections", {"start": 0, "end": 1, "text": "jolly"})["id"]
    assert ids(api("get", "/search", {"q": '"jubilee"'})) == ids(api("get", "/search", {"q": '"jolly"'})) == {video}
    api("delete", f"/videos/{video}/corrections/{correction}")
    assert api("get", f"/videos/{video}")["speech"][0]["text"] == "happy"


def test_an_invited_person_gets_a_link_and_a_role(api, client):
    person = api("post", "/people", {"username": "archivist", "role": Role.VIEWER})
    api("put", f"/people/{person['id']}", {"role": Role.EDITOR})
    assert {each["username"]: each["role"] for each in api("get", "/people")}["archivist"] == Role.EDITOR
    assert "/sign-in/" in person["link"]
    assert "only admin" in api("delete", f"/people/{api.user.pk}", status=400)["detail"]


def test_a_viewer_changes_nothing(cakes):
    assert "admin role" in Api(Role.VIEWER)("delete", f"/videos/{cakes[0].pk}", status=403)["detail"]
    assert Video.objects.count() == 16


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer recount_guess"}])
def test_a_stranger_is_refused(library, client, headers):
    assert client.get("/api/search", {"q": CAKE}, headers=headers).status_code == 401
