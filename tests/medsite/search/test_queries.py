import io
from dataclasses import replace

import pytest
from PIL import Image

from indexer.errors import RecountError
from indexer.siglip import embed_frame
from medsite.actions.search import Moment, Request, explain, picture_token, search
from medsite.models import Correction, Event, Note
from tests.media import draw
from tests.medsite.search.conftest import found


def test_an_empty_library_has_no_results(library):
    assert found("a dog") == found() == found("a dog", everything=True) == []


def test_a_picture_hit_has_its_moment_and_the_rest_are_weaker(add, footage):
    dog = add("a.mp4", footage.video("a kitchen", "a dog", "a train"))
    add("b.mp4", footage.video("a forest"))

    page = search(Request("a dog"))

    (hit,) = page.hits
    assert (hit.video, hit.matched, hit.moments, hit.weak) == (dog, ("visual",), [Moment(4, 8, 6)], False)
    assert (page.count, page.weaker_count, page.more) == (1, 1, False)
    assert [hit.weak for hit in search(Request("a dog", weaker=True)).hits] == [False, True]
    assert found("un perro") == ["a.mp4"]
    assert found("a hot air balloon") == []
    recounting, frame_scores = explain(Request("a dog"), dog)
    assert (recounting, (frame_scores > 0.5).tolist()) == (hit.recounting, [False, True, False])


def test_every_kind_of_evidence_is_searched_and_named(add, footage):
    add("visual.mp4", footage.video("a zebra"))
    add("speech.mp3", footage.video(speech="we saw two zebras today"))
    add("text.mp4", footage.video("a train", text="ZEBRA"))
    add("MyZebra2019.mp4", footage.video("a kitchen"))
    note = Note.objects.create(video=add("note.mp4", footage.video("a forest")), time=1, text="The zebra!")
    add("none.mp4", footage.video("an office", speech="nothing here"))
    files = {"visual": "visual.mp4", "speech": "speech.mp3", "text": "text.mp4", "name": "MyZebra2019.mp4"}
    files["note"] = "note.mp4"

    hits = {hit.video.name: hit for hit in search(Request("a zebra")).hits}

    assert {name: hit.matched for name, hit in hits.items()} == {name: (kind,) for kind, name in files.items()}
    assert hits["note.mp4"].notes == [note]
    assert hits["note.mp4"].moments[0] == Moment(1, 4, 1)
    assert hits["speech.mp3"].recounting.observations[0].keywords == ["zebras"]
    for kind, name in files.items():
        assert found("a zebra", kinds=(kind,)) == [name]


def test_corrections_and_notes_count_at_once(add, footage):
    video = add("a.mp3", footage.video(speech="here comes shivon now"))
    assert (found("shivon"), found("siobhan")) == (["a.mp3"], [])

    Correction.objects.create(video=video, start=2, end=2.5, text="Siobhán")
    note = Note.objects.create(video=video, text="cousin")
    assert (found("shivon"), found('"comes siobhan now"'), found("cousin")) == ([], ["a.mp3"], ["a.mp3"])

    note.delete()
    assert found("cousin") == []


def test_quotes_and_exclusions(add, footage):
    add("exact.mp4", footage.video("a kitchen", speech="Happy birthday, Anna"))
    add("jumbled.mp4", footage.video("a kitchen", "a dog", speech="birthday not happy"))
    add("silent.mp4", footage.video("a kitchen", seconds=9))

    assert found('"happy birthday"') == found('a kitchen "happy birthday"', weaker=True) == ["exact.mp4"]
    assert found('"happy birthdays"', weaker=True) == []
    assert found("a kitchen -birthdays") == found("-birthday") == ["silent.mp4"]
    assert set(found('a kitchen -"happy birthday"')) == {"jumbled.mp4", "silent.mp4"}
    assert set(found("a kitchen -dog")) == {"exact.mp4", "silent.mp4"}
    assert found("a kitchen -dog", everything=True)[2] == "jumbled.mp4"


def test_one_thing_then_another(add, footage):
    add("forward.mp4", footage.video("a dog", "a kitchen", "a train"))
    add("backward.mp4", footage.video("a train", "a kitchen", "a dog"))
    add("spoken.mp4", footage.video("a dog", "a forest", speech="and at last the train"))
    add("half.mp4", footage.video("a dog"))

    hits = {hit.video.name: hit for hit in search(Request("a dog then a train")).hits}

    assert set(hits) == {"forward.mp4", "spoken.mp4"}
    assert sorted(moment.time for moment in hits["forward.mp4"].moments) == [2, 10]
    assert found("a train then a dog") == ["backward.mp4"]


@pytest.mark.parametrize("text", ["dog* OR NEAR(a b) ^ {x}:y", "'; DROP TABLE --", "%_\\", "\0\udc80"])
def test_other_syntax_is_plain_text(add, footage, text):
    add("a.mp3", footage.video(speech="doghouse"))
    assert found(text) == []


def test_more_like_a_moment(add, footage):
    footage.noise = 0.3
    video = add("a.mp4", footage.video(1, 2))
    add("first.mp4", footage.video(3, 1, 4))
    add("second.mp4", footage.video(2))
    sound = add("sound.mp3", footage.video())

    assert found(like=(video.pk, 1.0)) == ["a.mp4", "first.mp4"]
    assert found(like=(video.pk, 99.0)) == ["a.mp4", "second.mp4"]
    with pytest.raises(RecountError, match="no picture at that moment"):
        found(like=(sound.pk, 0.0))


def test_an_uploaded_picture_finds_the_frame_that_is_like_it(add, footage):
    for name in ("house", "sailboat"):
        analysis = footage.video(1, 2)
        analysis.picture.vectors[1] = embed_frame(draw(name, seed=1))
        add(name, analysis)
    file = io.BytesIO()
    Image.fromarray(draw("house", seed=2)).save(file, "JPEG")

    hit = search(Request(picture=picture_token(file.getvalue()))).hits[0]

    assert (hit.video.name, hit.moments) == ("house", [Moment(4, 8, 6)])


def test_marks_move_similar_videos(add, footage):
    videos = {}
    for look in ("black", "white"):
        for n in range(3):
            analysis, tint = footage.video("a dog", seconds=4 + n), footage.video(len(look) + ord(look[0]))
            vectors = analysis.picture.vectors + tint.picture.vectors
            vectors /= (vectors**2).sum() ** 0.5
            analysis = replace(analysis, picture=replace(analysis.picture, vectors=vectors))
            videos[f"{look}{n}"] = add(f"{look}{n}", analysis).pk

    for right, wrong in (("black", "white"), ("white", "black")):
        marks = {"right": (videos[f"{right}0"],), "wrong": (videos[f"{wrong}0"],)}
        names = found("a dog", weaker=True, **marks)
        assert (names[0], names[-1]) == (f"{right}0", f"{wrong}0")
        assert set(names[1:3]) == {f"{right}1", f"{right}2"}
        assert f"{wrong}0" not in found("a dog", **marks)


def test_saved_events_are_suggested(library):
    party, cake, _ = (
        Event.objects.create(name=name) for name in ("Birthday party", "cutting a birthday cake", "a parade")
    )
    assert search(Request("a birthday cake")).suggested_events == [cake, party]
    assert search(Request("a birt")).suggested_events == [party, cake]
