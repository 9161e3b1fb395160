import json
import os
import shutil

import pytest
from django.http import Http404

from medsite.media.responses import play_response, thumbnail_response
from tests.medsite.media.clocks import add_file


@pytest.fixture
def path(clock, tmp_path):
    return shutil.copy(clock("plain.mp4"), tmp_path / os.fsdecode(b'-i caf\xe9 "1"\n%d.mp4'))


@pytest.fixture
def video(library, path):
    return add_file(path)


def get(rf, video, query="", **headers):
    response = play_response(rf.get(f"/?{query}", headers=headers), video)
    body = response.getvalue()
    response.close()
    return response, body


def test_ranges(rf, video, path):
    data = path.read_bytes()
    size = len(data)
    for asked, (first, last) in {
        "0-1": (0, 1),
        "100-": (100, size - 1),
        "-10": (size - 10, size - 1),
        "-99999999": (0, size - 1),
        "5-99999999": (5, size - 1),
    }.items():
        response, body = get(rf, video, range=f"bytes={asked}")
        assert (response.status_code, response["Content-Range"]) == (206, f"bytes {first}-{last}/{size}")
        assert (body, int(response["Content-Length"])) == (data[first : last + 1], last + 1 - first)
    for asked in (f"bytes={size}-", "bytes=-0"):
        response, _ = get(rf, video, range=asked)
        assert (response.status_code, response["Content-Range"]) == (416, f"bytes */{size}")
    for asked in ("", "bytes=-", "bytes=9-2", "bytes=0-1,5-6", "lines=1-2", f"bytes={'9' * 5000}-"):
        response, body = get(rf, video, range=asked)
        assert (response.status_code, response["Content-Type"], body) == (200, "video/mp4", data)


def test_what_a_browser_holds_is_not_sent_again(rf, video):
    etag = get(rf, video)[0]["ETag"]
    assert get(rf, video, if_none_match=etag)[0].status_code == 304
    assert get(rf, video, range="bytes=0-1", if_range=etag)[0].status_code == 206
    assert get(rf, video, range="bytes=0-1", if_range='"another"')[0].status_code == 200
    first = thumbnail_response(rf.get("/"), video, 1)
    assert (first["Content-Type"], first["Cache-Control"]) == ("image/jpeg", "private, no-cache")
    assert thumbnail_response(rf.get("/", headers={"if-none-match": first["ETag"]}), video, 1).status_code == 304


def test_only_the_planned_segments_exist(rf, video):
    assert json.loads(get(rf, video, "plan")[1])["segments"] == 2
    assert get(rf, video, "segment=1")[1][4:8] == b"ftyp"
    for asked in ("2", "-1", "", "1.0", "../1", "9" * 5000):
        with pytest.raises(Http404):
            get(rf, video, f"segment={asked}")


def test_a_file_is_served_only_while_it_holds_the_video(rf, video, path):
    os.utime(path, (1, 1))
    assert get(rf, video)[0].status_code == 200
    path.write_text("something else")
    for query in ("", "plan", "segment=0"):
        response, body = get(rf, video, query)
        assert (response.status_code, response["Content-Type"]) == (404, "text/plain; charset=utf-8")
        assert b"has been moved or changed" in body
