"""What holds for every page: it is accessible, fits a phone, keeps text as text, and asks no query per row."""

import shutil
import socket
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from detection.search import example
from indexer.analysis import Word
from medsite.actions import accounts, curation, events, notes
from medsite.analyses import store
from medsite.forms.search import SUBJECT, SearchForm
from medsite.models import Folder, Judgement, User, VideoFile
from tests.medsite.pages.conftest import pages
from tests.medsite.pages.steps import expect_refusal
from tests.medsite.stock import stock

MARKUP = "\"'><i id=injected>{{7}}"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


def faults(page):
    """Axe's findings in light and, for colours, in dark; and whether a phone has to scroll sideways."""
    found = []
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme)
        for violation in Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]:
            found.append((page.url, scheme, violation["id"], violation["nodes"][0]["html"]))
    page.set_viewport_size(PHONE)
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        found.append((page.url, "wider than a phone"))
    page.set_viewport_size(DESKTOP)
    return found


def test_every_page_is_accessible_in_light_and_dark_and_fits_a_phone(page, event, videos):
    notes.add_note(videos["regatta"], page.user, 6, "A sailboat")
    VideoFile.objects.create(path="/a.mp4", name="a" * 200, size=1, modified_ns=1, state="failed", error="Damaged")
    Judgement.objects.create(event=event, video=videos["lake"], shows_event=True, seconds=2)
    found = []
    for address in [*pages(event, videos["regatta"]), "/sign-in/", "/events/0/"]:
        page.goto(address)
        expect(page.get_by_text("Loading…")).to_have_count(0)
        found += faults(page)
    assert not found
    expect_refusal(page, 404)


def test_markup_stays_text(page, client, event, recordings, tmp_path):
    analysis, path = recordings["regatta"]
    words = f"sailboat {MARKUP}"
    speech = tuple(Word(5 + n / 2, 5.4 + n / 2, word, 0.99) for n, word in enumerate(words.split()))
    marked = replace(analysis, speech=speech, text=(analysis.text[0]._replace(text=words),))
    VideoFile.objects.filter(path=path).delete()
    video = stock(marked, shutil.copy(path, tmp_path / f"{MARKUP}.mp4"))
    events.edit_event(event, words, words)
    curation.map_concept(event, "sailing boat", MARKUP)
    notes.add_note(video, page.user, 6, words)
    notes.correct_transcript(video, 10, 11, MARKUP)
    accounts.make_token(page.user, MARKUP)
    Folder.objects.create(path=tmp_path / MARKUP)
    VideoFile.objects.create(path="/a.mp4", name=MARKUP, size=1, modified_ns=1, state="failed", error=MARKUP)

    asked = [f"/?q={words}", f"/?like={video.pk}", f"/?after={MARKUP}", f"/events/knowledge/?concept={MARKUP}"]
    parts = [f"/videos/{video.pk}/transcript/", f"/results/?q=sailboat&wrong={video.pk}", "/admin/medsite/event/"]
    texts = {address: client.get(address).text for address in [*pages(event, video), *asked, *parts]}
    assert [address for address, text in texts.items() if "<i id" in text] == []
    assert sum("&lt;i id=injected&gt;{{7}}" in text for text in texts.values()) >= len(texts) - 2

    # What scripts put on a page: the dialog, and a refusal that repeats what was typed.
    page.goto(f"/videos/{video.pk}/?q=sailboat")
    page.get_by_role("button", name="Correct").last.click()
    assert MARKUP in page.get_by_label("What is said").input_value()
    page.keyboard.press("Escape")
    page.get_by_label("Event").select_option(str(event.pk))
    page.get_by_label("Start of the span").fill(MARKUP)
    page.get_by_role("button", name="Shows it").click()
    expect(page.locator("#toast")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    expect_refusal(page, 400)


def test_no_page_asks_more_queries_for_more_rows(admin, client, event, videos, recordings):
    def queries():
        counts = {}
        for address in pages(event, videos["regatta"]):
            client.get(address)  # fills the caches
            with CaptureQueriesContext(connection) as asked:
                assert client.get(address).status_code == 200
            counts[address] = len(asked)
        return counts

    def grow(numbers):
        for number in numbers:
            analysis = recordings["lake"][0]
            video = stock(replace(analysis, fingerprint=f"{number:032}"))
            author, other = User.objects.create_user(f"person{number}"), events.add_event(f"Event {number}")
            other.detector = other.versions.create(number=1, threshold=0.5, report=event.detector.report)
            other.save()
            event.detector.scores.create(video=video, probability=0.99)
            events.label(event, video, "positive")
            events.label(other, videos["regatta"], "negative")
            event.verdicts.create(video=video, type="visual", start=0, end=1, right=True)
            event.judgements.create(video=video, judge=author, shows_event=True, seconds=1)
            notes.add_note(videos["regatta"], author, 1, "A note")

    grow([0])
    few = queries()
    grow(range(1, 5))
    assert {address: count for address, count in queries().items() if count > few[address]} == {}


def test_no_parameter_breaks_a_page(admin, client, event, videos):
    taken = {
        "/": SearchForm.base_fields,
        f"/videos/{videos['bay'].pk}/": ["t", *SUBJECT],
        f"/events/{event.pk}/": ["compare"],
        f"/events/{event.pk}/examples/": ["kind", "page"],
        f"/events/{event.pk}/review/": ["skip", "last"],
        "/events/knowledge/": ["concept", "page"],
        "/library/": ["name", "state", "page"],
        "/library/subfolders/": ["path"],
    }
    asked = [(address, name) for address, names in taken.items() for name in names]
    for junk in ("-1", "9" * 30, "nan", "\0/"):
        assert {client.get(address, {name: junk}).status_code for address, name in asked} == {200, 400}


def test_an_upload_past_the_limit_is_refused(admin, client, settings):
    settings.MAX_UPLOAD_BYTES = 10
    response = client.post("/library/uploads/", {"files": SimpleUploadedFile("long.mp4", bytes(11))}, follow=True)
    assert "long.mp4 is larger than" in response.text
    assert not VideoFile.objects.exists()


@pytest.mark.parametrize(("size", "cause"), [(example.MAX_BYTES + 1, "larger than the limit"), (100, "damaged")])
def test_a_picture_that_cannot_be_used_is_refused_with_the_cause(admin, client, size, cause):
    response = client.post("/results/picture/", {"file": SimpleUploadedFile("photo.jpg", bytes(size))})
    assert response.status_code == 400
    assert cause in response.text


def test_an_unreachable_search_server_is_explained(admin, client, videos, settings):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        settings.ELASTICSEARCH_URL = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        store.cache_clear()
        response = client.get("/?q=sailboat")
    assert response.status_code == 503
    assert settings.ELASTICSEARCH_URL in response.text
    assert 'value="sailboat"' in response.text


def test_the_page_for_a_crash_needs_nothing_that_could_have_crashed():
    assert "recount doctor" in render_to_string("500.html")
