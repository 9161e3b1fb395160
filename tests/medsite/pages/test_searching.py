"""Searching, watching and teaching, in Chromium."""

import json
import re

from PIL import Image
from playwright.sync_api import expect

from medsite.forms import search as search_form
from medsite.jobs.worker import Worker
from medsite.models import Event
from tests.analyses import Footage
from tests.media import draw
from tests.medsite.pages.conftest import CAPTION
from tests.medsite.pages.steps import button, download, expect_refusal, hit, names, position, search, until
from tests.medsite.stock import stock

SAILING = {"regatta.mp4", "bay.mp4", "lake.mp4", "pier.mp4"}


def test_from_a_search_to_its_evidence_to_a_retrained_event(page, videos):
    page.goto("/")
    search(page, "a sailboat")
    assert set(names(page)) == SAILING

    hit(page, "regatta").get_by_role("link", name="regatta.mp4", exact=True).click()
    until(page, "player.played.length && player.paused")
    start, end = page.evaluate("[player.played.start(0), player.played.end(player.played.length - 1)]")
    assert 4.9 <= start < end < 11  # the sailboat is there from 5 s to 8 s, and a busy machine stops late

    page.go_back()
    for name, mark in (("regatta", "Right"), ("lake", "Right"), ("pier", "Wrong")):
        button(hit(page, name), mark).click()
        expect(page).to_have_url(re.compile(f"{mark.lower()}={videos[name].pk}"))
    expect(page.get_by_text("2 right, 1 wrong")).to_be_visible()
    assert set(names(page)[:2]) == {"regatta.mp4", "lake.mp4"}

    page.get_by_text("Save as event").click()
    page.get_by_label("Name of the event").fill("Sailing")
    button(page, "Save").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    version = page.locator(".figures div", has_text="version in use").locator("dd")
    with Worker():
        expect(version).to_have_text("1")
        page.get_by_role("link", name="See the results").click()
        button(hit(page, "bay"), "Right").click()
        expect(button(hit(page, "bay"), "Right")).to_have_attribute("aria-pressed", "true")
        page.get_by_role("link", name="Sailing", exact=True).click()
        expect(page.get_by_text("The examples have changed")).to_be_visible()
        button(page, "Retrain").click()
        expect(version).to_have_text("2")
        page.get_by_role("link", name="Compare").click()
        expect(page.locator("#curve polyline")).to_have_count(2)
        button(page, "Roll back").click()
        expect(version).to_have_text("1")
    reports = [each.report for each in Event.objects.get(name="Sailing").versions.order_by("number")]
    assert [(report["positives"], report["near_misses"]) for report in reports] == [(2, 1), (3, 1)]


def test_a_search_is_all_in_its_address(page, videos):
    page.goto("/")
    search(page, "a sailboat")
    button(page, "Filter and sort").click()
    page.get_by_label("At least").fill("0:10")
    page.get_by_label("At least").press("Tab")
    expect(page.locator(".hit h3")).to_have_text(["regatta.mp4"])
    page.reload()
    expect(page.get_by_label("At least")).to_have_value("0:10")
    assert names(page) == ["regatta.mp4"]
    assert set(re.findall(r"\w+\.mp4", download(page, "CSV"))) == {"regatta.mp4"}
    page.go_back()
    expect(page.locator(".hit")).to_have_count(4)

    search(page, '"cold tomorrow"')
    expect(hit(page, "regatta")).to_contain_text("Matched in speech")
    expect(page.locator(".speech mark").first).to_contain_text("cold")

    search(page, "an elephant")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
    page.get_by_role("link", name="Show weaker matches").click()
    expect(page.locator(".hit").first).to_contain_text("Weak")

    page.get_by_role("combobox", name="Search").fill("long " * 2000)
    button(page, "Search").click()
    expect(page.locator("#toast")).to_contain_text("characters")
    expect_refusal(page, 400)


def test_results_by_pointer_keyboard_and_example(page, videos, tmp_path):
    page.goto("/")
    search(page, "a sailboat")
    hit(page, "regatta").locator(".framed").hover()
    until(page, "document.querySelector('.thumb video')?.currentTime >= 5")
    page.mouse.move(0, 0)
    expect(page.locator(".thumb video")).to_have_count(0)

    third = names(page)[2]
    for key in "jjjjky":
        page.keyboard.press(key)
    expect(page.locator(".hit h3 a").first).to_have_text(third)
    expect(page.locator(".hit h3 a").first).to_be_focused()

    hit(page, "lake").get_by_role("link", name="More like this").click()
    expect(hit(page, "bay")).to_be_visible()

    page.goto("/")
    Image.fromarray(draw("snowman")).save(tmp_path / "photo.png")
    page.locator("#by-picture [type=file]").set_input_files(tmp_path / "photo.png")
    expect(page.locator(".hit h3").first).to_have_text("winter.mp4")


def test_the_library_scrolls_on_without_end(page, library):
    footage, count = Footage(), 2 * search_form.PAGE_SIZE + 3
    for number in range(count):
        stock(footage.video(number))
    page.route("**/thumbnail/*", lambda route: route.fulfill(status=204))  # these videos have no files
    page.goto("/")
    for shown in (2 * search_form.PAGE_SIZE, count):
        page.locator(".gallery > li").last.evaluate("last => last.scrollIntoView()")
        expect(page.locator(".gallery a").nth(shown - 1)).to_be_attached()
    assert len(set(page.locator(".gallery .name").all_inner_texts())) == page.locator(".gallery a").count() == count


def test_a_videos_page(page, videos, event):
    video = videos["regatta"]
    page.goto(f"/videos/{video.pk}/?event={event.pk}")
    lanes = {"Score", "Shots", "States", "Picture", "Speech", "Screen text"}
    assert lanes <= set(page.locator(".titles li").all_inner_texts())
    until(page, "player.played.length")
    page.keyboard.press("k")
    until(page, "player.paused")

    box = page.locator("#playhead").bounding_box()
    page.locator("#playhead").click(position={"x": box["width"] * 6.5 / 12, "y": 30})
    assert abs(position(page) - 6.5) < 0.1
    rectangle = page.locator("#boxes rect").first
    expect(rectangle).to_be_visible()
    assert float(rectangle.get_attribute("y")) > 0.8 * 240  # the caption's band

    page.get_by_label("A note at this moment").fill("Grandfather's dinghy")
    button(page, "Add note").click()
    expect(page.locator("#notes")).to_contain_text("0:06 Grandfather's dinghy")

    button(page, "Add note").blur()
    for key in "ilo":
        page.keyboard.press(key)
        until(page, "!player.seeking")
    button(page, "Shows it").click()
    expect(page.locator("#labels")).to_contain_text("0:06\N{EN DASH}0:11")

    page.get_by_label("Search the transcript").fill("harbour")
    expect(page.locator(".transcript .words:visible")).to_have_text([CAPTION])
    page.get_by_label("Search the transcript").fill("")
    button(page, "Correct").first.click()
    page.get_by_label("What is said").fill("Hoist the spinnaker")
    button(page, "Save").click()
    expect(page.locator(".transcript .words").first).to_contain_text("Hoist the spinnaker")
    assert "Hoist the spinnaker" in download(page, "SRT")
    assert json.loads(download(page, "OpenTimelineIO"))["name"]

    page.goto("/")
    for words, kind in (("spinnaker", "speech"), ("dinghy", "notes")):
        search(page, words)
        expect(hit(page, "regatta").locator(".facts")).to_contain_text(kind)
