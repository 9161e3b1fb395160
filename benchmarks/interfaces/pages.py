"""Every address of the site. The library has had no events, notes or people, so the first of each has the id 1."""

import re

from benchmarks.interfaces.scene import EVENT, Scene, Step, Steps
from benchmarks.visitor import visit
from tests.media import write_video

READS = """
    / /?q={new}&weaker=1 /?q={new}&weaker=1&shortest=5&sort=newest /?q={new}&weaker=1&right=1&right=2&wrong=3
    /?like=1&at=1 /?event=1 /?event=1&shortest=5 /results/?q={new}&weaker=1&offset=20
    /results.csv?event=1 /results.otio?event=1 /results.edl?event=1 /results.xml?event=1
    /videos/{tape}/?q=a+house /videos/{tape}/?event=1 /videos/{tape}/transcript/ /videos/{tape}/transcript.srt
    /videos/{tape}/play/?plan /videos/{tape}/evidence.json?q=a+house
    /events/ /events/knowledge/ /events/labels.csv /events/1/ /events/1/examples/ /events/1/labels.csv
    /events/1/states/ /events/1/evidence/ /events/1/training/ /events/1/review/ /events/1/blind-review/?start
    /library/ /library/?name=tape /library/status/ /library/subfolders/?path=/
    /sign-in/ /welcome/ /account/ /people/ /admin/ /health
"""
# These are made by ffmpeg. The first two would come from the cache a second time.
MADE = """
    /videos/{tape}/thumbnail/?t=20 /videos/{tape}/play/?segment=4
    /videos/{tape}/evidence.clips?q=a+house /videos/{tape}/evidence.reel?q=a+house
"""


def steps(scene: Scene) -> Steps:
    _, scene.visitor = visit(scene.recount, "--no-worker")
    scene.visitor.get("/", q="the first query")
    yield from (scene.call(f"GET {address}") for address in READS.split())
    yield from (scene.call(f"GET {address}")._replace(repeats=False) for address in MADE.split())
    yield from _annotating(scene)
    yield from _managing(scene)


def _annotating(scene: Scene) -> Steps:
    def post(address: str, **fields: object) -> Step:
        return scene.call(f"POST {address}", {"label": labels + 1, "new_event": scene.events + 1}, data=fields)

    labels = scene.visitor.get("/api/labels").text.count("\n") - 1
    picture = scene.visitor.get(f"/videos/{scene.tape_id}/thumbnail/").content
    observation = scene.visitor.json("/api/search", event=1)["results"][0]
    yield post("/videos/{tape}/examples/", event=1, kind="negative", start=1, end=3)
    yield post("/examples/{label}/remove/")
    yield post("/videos/{tape}/notes/", time=1, text="harbour")
    yield Step("The search after a note", lambda: scene.visitor.get("/", q="harbour"), repeats=False)
    yield post("/notes/1/delete/")
    yield post("/videos/{tape}/corrections/", start=1, end=2, text="harbour")
    yield post("/corrections/1/undo/")
    yield post("/results/mark/?event=1", video=scene.tape_id, mark="wrong", label_for=1, shown=20)
    yield scene.call("POST /results/picture/", files={"file": picture})
    yield post("/results/save/?q=dog&right=1", name="saved")
    yield post("/events/add/", name="added")
    yield post("/events/{new_event}/delete/")
    yield post("/events/1/edit/", name=EVENT, kit="pots and pans")
    yield scene.call("POST /events/import/", files={"file": scene.labels.read_bytes()})
    yield post("/events/1/concepts/", concept="dog", allowed="false")
    yield post("/events/1/threshold/", threshold=0.5)
    verdict = observation["evidence"][0] | {"right": "true"}
    yield scene.call("POST /events/1/verdicts/{hit}/", {"hit": observation["id"]}, data=verdict)
    yield post("/events/1/review/answer/", video=scene.tape_id, kind="negative")
    yield post("/events/1/blind-review/judge/", video=scene.tape_id, seconds=3)


def _managing(scene: Scene) -> Steps:
    def post(address: str, **fields: object) -> Step:
        return scene.call(f"POST {address}", {"file": file, "token": token + 1}, data=fields)

    file = scene.visitor.json("/api/files", offset=scene.tape_id - 1, limit=1)["items"][0]["id"]
    token = max(map(int, re.findall(r"/tokens/(\d+)/", scene.visitor.get("/account/").text)))
    upload = write_video(scene.scratch / "upload.mp4", "moon").read_bytes()
    yield post("/events/1/retrain/")
    yield post("/events/retrain/")
    yield post("/events/1/versions/1/use/")
    yield post("/library/folders/", path=scene.tape.parent)
    yield post("/library/folders/1/remove/")
    yield scene.call("POST /library/uploads/", files={"files": ("upload.mp4", upload)})
    yield post("/library/files/{file}/retry/")
    yield post("/library/forget-offline/")
    yield post("/people/", username="colleague", role=1)
    yield post("/people/2/role/", role=2)
    yield post("/people/2/link/")
    yield post("/people/2/remove/")
    yield post("/account/tokens/", name="second")
    yield post("/account/tokens/{token}/revoke/")
    yield post("/sign-out/")
