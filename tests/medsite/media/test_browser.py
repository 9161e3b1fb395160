"""static/medsite/stream.js in Chromium: what is on screen after a seek, read from the clock's own bars."""

import shutil

import pytest
from django.urls import reverse

from medsite.media.playback import SEGMENT_SECONDS
from tests.medsite.media.clocks import add_file, frame_number, write_clock

ATTACH = """async ([script, source]) => {
  window.video = Object.assign(document.body.appendChild(document.createElement("video")), { muted: true });
  video.addEventListener("unplayable", ({ detail }) => (window.reason = detail));
  await (await import(script)).attach(video, source);
}"""
SEEK = """async (time) => {
  const shown = video.videoWidth && new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  video.currentTime = time;
  await new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
  await shown;
  const canvas = new OffscreenCanvas(96, 1).getContext("2d");
  canvas.drawImage(video, 0, 0, 96, 1);
  return [...canvas.getImageData(0, 0, 96, 1).data.filter((_, index) => index % 4 === 0)];
}"""


def attach(page, video):
    page.goto(reverse("account"))
    page.evaluate(ATTACH, ["/static/medsite/stream.js", reverse("play", args=[video.pk])])


def frame_at(page, time):
    return frame_number([page.evaluate(SEEK, time)])


def play_until(page, condition):
    page.evaluate("() => { video.playbackRate = 4; video.play().catch(() => {}) }")
    page.wait_for_function(f"() => {condition} || window.reason")


@pytest.mark.parametrize(("name", "converted"), [("plain.mp4", False), ("hdr.mp4", True), ("late.mp4", True)])
def test_a_file_seeks_to_the_indexers_frame_and_plays_to_its_end(page, clock, name, converted):
    attach(page, add_file(clock(name)))
    assert page.evaluate("video.src.startsWith('blob:')") == converted
    assert [frame_at(page, time) for time in (7.03, 1.03, 3.83)] == pytest.approx([175, 25, 95], abs=converted)
    play_until(page, "video.ended")
    assert page.evaluate("[video.currentTime, window.reason]") == [pytest.approx(10, abs=0.1), None]


def test_a_sound_file_plays_across_its_segments(page, clock):
    attach(page, add_file(clock("sound.mp3")))
    page.evaluate("video.currentTime = 3.5")
    play_until(page, "video.currentTime > 4.5")
    assert page.evaluate("window.reason") is None


def test_a_long_file_costs_only_the_segments_that_are_watched(page, tmp_path, settings):
    attach(page, add_file(write_clock(tmp_path / "long.avi", "-an -c:v mpeg4 -q:v 3", seconds=3600, rate=1)))
    assert [frame_at(page, time) for time in (3000.5, 2.5)] == [3000, 2]
    made = {int(path.name.partition(".")[0]) for path in settings.CACHE.glob("segments/*/*/*.mp4")}
    far = int(3000 / SEGMENT_SECONDS)
    assert {0, far} <= made <= {0, 1, far, far + 1}


def test_a_file_that_goes_away_while_it_plays_is_explained(page, clock, tmp_path):
    path = shutil.copy(clock("old.avi"), tmp_path / "usb.avi")
    attach(page, add_file(path))
    path.unlink()
    play_until(page, "video.ended")
    assert "usb.avi has been moved or changed" in page.evaluate("window.reason")
    page.errors.clear()
