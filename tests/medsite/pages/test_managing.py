"""Events, the library and people, in Chromium."""

import re
import shutil

from playwright.sync_api import expect

from medsite.actions.accounts import sign_in_link
from medsite.jobs.delivery import celery_app
from medsite.jobs.worker import Worker
from medsite.models import Event, Job, Role, User
from tests.medsite.pages.steps import button, hit, search, until

PASSWORD = "three masts and a rudder"


def tab(page, name):
    page.get_by_role("navigation", name="This event").get_by_role("link", name=name).click()


def test_curating_an_events_evidence(page, event, videos):
    page.goto(f"/?event={event.pk}")
    right = hit(page, "pier").locator(".visual").get_by_label("This observation is right").first
    right.click()
    expect(right).to_have_attribute("aria-pressed", "true")

    page.goto(f"/events/{event.pk}/")
    tab(page, "Evidence")
    expect(page.locator(".figures")).to_contain_text("1 of 1")
    page.get_by_label("Show sailing boat as").fill("our dinghy")
    with page.expect_response("**/concepts/"):
        page.keyboard.press("Enter")
    page.get_by_label("Speech threshold").fill("0.9")
    button(page, "Set").click()
    expect(page.get_by_text("The speech threshold is set")).to_be_visible()
    assert Event.objects.get().speech_threshold == 0.9
    page.get_by_role("link", name="See the results").click()
    expect(hit(page, "bay")).to_contain_text("our dinghy")

    page.go_back()
    page.get_by_role("checkbox", name="sailing boat").click()
    expect(page.get_by_text("Banned by an editor")).to_be_visible()
    page.get_by_role("link", name="See the results").click()
    expect(hit(page, "bay")).to_be_visible()
    expect(hit(page, "bay")).not_to_contain_text(re.compile("our dinghy|sailing boat"))


def test_hidden_states_lead_to_the_knowledge_base_and_to_their_shots(page, event):
    page.goto(f"/events/{event.pk}/states/")
    count = len(event.detector.report["states"])
    expect(page.locator(".transitions tbody td")).to_have_count(count**2)
    page.locator(".states > li").first.get_by_role("link", name="sailing boat").click()
    expect(page.get_by_role("heading", name="Knowledge base")).to_be_visible()
    expect(page.locator(".states h2").first).to_have_text("Sailing")
    page.get_by_role("link", name="regatta.mp4 at").first.click()
    assert 5 <= float(page.locator("#player").get_attribute("data-start")) <= 8


def test_the_review_queue_and_the_blind_review_need_only_the_keyboard(page, event):
    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    page.goto(f"/events/{event.pk}/review/")
    asked = page.locator(".facts a").inner_text()
    press("m")
    assert event.labels.get(video__name=asked).kind == "near-miss"
    press("u")
    assert not event.labels.filter(video__name=asked).exists()
    for key in "syn":
        press(key)
    expect(page.get_by_role("heading", name="Nothing left to review")).to_be_visible()
    assert sorted(event.labels.order_by("pk").values_list("kind", flat=True)[4:]) == ["negative", "positive"]

    tab(page, "Blind review")
    with page.expect_navigation():
        page.get_by_role("link", name="Start").click()
    assert ".mp4" not in page.content()
    until(page, "player.readyState")
    page.keyboard.press("y")
    press("3")
    page.get_by_role("link", name="Stop and see the report").click()
    judgement = event.judgements.get()
    is_positive = event.labels.get(video=judgement.video).kind == "positive"
    expect(page.locator(".figures dd")).to_have_text(["1", f"{is_positive:.0%}", re.compile(r"\d%"), "3.00"])


def test_making_importing_editing_and_deleting_events(page, videos, tmp_path):
    labels = tmp_path / "labels.csv"
    page.goto("/events/")
    labels.write_text("event,video,label\nRégate,regatta.mp4,positive\nRégate,lost.mp4,negative\n")
    page.get_by_label("Drop a labels file").set_input_files(labels)
    expect(page.locator(".messages")).to_contain_text("row 3")
    labels.write_text("event;video;label\r\nRégate;regatta.mp4;positive\r\n", "utf-16")
    page.get_by_label("Drop a labels file").set_input_files(labels)
    expect(page.get_by_role("row", name="Régate")).to_contain_text("Not trained")
    button(page, "Retrain all").click()
    expect(page.get_by_role("row", name="Régate")).to_contain_text("Training")

    page.get_by_label("Name").fill("Snow")
    button(page, "Make the event").click()
    page.get_by_text("Edit the name and kit").click()
    page.get_by_role("textbox", name="Event kit").fill("Children build a snowman.")
    button(page, "Save").click()
    expect(page.locator(".kit")).to_have_text("Children build a snowman.")
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete this event").click()
    expect(page.locator("#events tbody tr")).to_have_count(1)

    Job.objects.all().delete()
    page.goto("/admin/medsite/event/")
    page.locator("#action-toggle").check()
    page.locator("[name=action]").select_option("retrain")
    button(page, "Go").click()
    expect(page.get_by_text("Training 1 event in the background")).to_be_visible()
    assert Job.objects.get().target == Event.objects.get(name="Régate").pk


def test_filling_the_library(page, recordings, tmp_path):
    folder = tmp_path / "tapes"
    folder.mkdir()
    shutil.copy2(recordings["winter"][1], folder)
    shutil.copy2(__file__, folder / "broken.mp4")

    page.goto("/")
    page.get_by_role("link", name="Add a folder or upload files").click()
    page.get_by_label("A folder on the machine").fill(f"{tmp_path}/ta")
    expect(page.locator("#subfolders option")).to_have_attribute("value", f"{folder}/")
    page.get_by_label("A folder on the machine").fill(str(folder))
    for channel in ("Speech", "Screen text", "Motion"):
        page.get_by_role("checkbox", name=channel).uncheck()
    button(page, "Add folder").click()
    expect(page.get_by_role("progressbar", name="Files done")).to_be_visible()

    def row(name):
        return page.locator("#files tr", has_text=name)

    with Worker():
        expect(row("winter.mp4")).to_contain_text("Indexed")
        expect(row("broken.mp4")).to_contain_text("damaged")
    shutil.copy2(recordings["street"][1], folder / "broken.mp4")
    button(row("broken.mp4"), "Retry").click()
    expect(row("broken.mp4")).to_contain_text("Waiting")
    celery_app.cache_clear()  # each worker has a process, and so an app, of its own
    with Worker():
        expect(row("broken.mp4")).to_contain_text("Indexed")
        shutil.copy2(recordings["games"][1], folder)
        expect(row("games.mp4")).to_contain_text("Indexed")
        page.get_by_label("Drop video or sound files").set_input_files([recordings["winter"][1], __file__])
        expect(page.locator(".messages")).to_contain_text("Uploaded 1 file")
        expect(page.locator(".messages .error")).to_contain_text("test_managing.py")
    page.goto("/")
    search(page, "a snowman")
    expect(hit(page, "winter")).to_be_visible()


def test_from_the_printed_link_to_a_colleagues_account(stranger, site):
    page = stranger
    page.goto(sign_in_link(site))
    page.get_by_label("Username").fill("ada")
    for label in ("Password", "Password confirmation"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    button(page, "Save and start").click()

    page.get_by_role("link", name="Account").click()
    button(page, "Sign out").click()
    page.goto("/people/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()

    page.get_by_label("Username").fill("grace")
    page.get_by_label("Role", exact=True).select_option("Editor")
    button(page, "Add, and make a sign-in link").click()
    link = page.get_by_label("Send this link to grace").input_value()
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_role("link", name="Account: grace").click()
    assert User.objects.get(username="grace").role == Role.EDITOR

    page.get_by_label("Name of the token").fill("Nightly")
    button(page, "Make a token").click()
    expect(page.get_by_label("Your new token")).to_have_value(re.compile("^recount_"))
    page.get_by_role("link", name="own page").click()
    expect(page.get_by_text("/api/search", exact=True)).to_be_visible()
