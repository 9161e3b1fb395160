"""Every operation of the API. It runs after the pages, and goes on from the ids that they have used."""

from benchmarks.interfaces.scene import EVENT, Scene, Step, Steps

READS = """
    search?q={new}&weaker=1 search?event=1 search?q={new}&all=1&limit=200 search/export?event=1&format=json
    videos/{tape} videos/{tape}/recounting?event=1 videos/{tape}/thumbnail
    videos/{tape}/file?segment=4 videos/{tape}/transcript
    events events/1 events/1/labels labels events/1/training events/1/versions events/1/whitelist events/1/verdicts
    events/1/review-queue events/1/blind-review events/1/blind-review/next progress folders files people openapi.json
"""


def steps(scene: Scene) -> Steps:
    def send(method: str, address: str, **body: object) -> Step:
        return scene.call(f"{method} /api/{address}", ids, json=body or None)

    def upload(address: str, name: str, content: bytes) -> Step:
        return scene.call(f"POST /api/{address}", files={"file": (name, content)})

    tape, hit = scene.tape_id, scene.visitor.json("/api/search", event=1)["results"][0]
    file = scene.visitor.json("/api/files", offset=tape - 1, limit=1)["items"][0]["id"]
    ids = {"file": file, "new_event": scene.events + 3}
    yield from (send("GET", address) for address in READS.split())
    yield upload("search/picture", "picture.jpg", scene.visitor.get(f"/api/videos/{tape}/thumbnail").content)
    yield send("POST", "videos/{tape}/notes", text="harbour")
    yield send("DELETE", "videos/{tape}/notes/2")
    yield send("POST", "videos/{tape}/corrections", start=1, end=2, text="harbour")
    yield send("DELETE", "videos/{tape}/corrections/2")
    yield send("POST", "events", name="made")
    yield send("DELETE", "events/{new_event}")
    yield send("POST", "saved-searches", name="kept", q="a dog", right=[1])
    yield send("PUT", "events/1", name=EVENT)
    yield send("DELETE", "events/1/labels?video_id={tape}")
    yield send("PUT", "events/1/labels", video_id=tape, kind="negative")
    yield upload("labels", "labels.csv", scene.labels.read_bytes())
    yield send("PUT", "events/1/whitelist", concept="dog")
    yield send("PUT", "events/1/speech-threshold", threshold=0.4)
    yield send("PUT", "events/1/verdicts", **hit["evidence"][0], video_id=hit["id"], right=False)
    yield send("POST", "events/1/blind-review", video_id=tape, shows_event=False, seconds=3)
    yield send("POST", "events/1/training")
    yield send("POST", "events/1/versions/1/use")
    yield send("POST", "folders", path=str(scene.tape.parent))
    yield send("DELETE", "folders/2")
    yield upload("files", "upload.mp4", (scene.scratch / "upload.mp4").read_bytes())
    yield send("POST", "files/{file}/retry")
    yield send("POST", "people", username="colleague", role=1)
    yield send("PUT", "people/3", role=2)
    yield send("DELETE", "people/3")
    yield send("DELETE", "videos/{tape}")
    yield send("DELETE", "events/1")
