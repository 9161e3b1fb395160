"""Every public Python class and function, once its code and models are loaded."""

from functools import partial
from typing import Any

from benchmarks.interfaces.scene import EVENT, EXAMPLES, Scene, Step, Steps
from detection import HCRF, BaggedHCRF
from detection.examples import Example
from detection.kit import EventKit
from detection.training import train
from indexer.analysis import Analysis
from indexer.concepts import concept_scores
from indexer.files import fingerprint
from indexer.pipeline import analyse
from indexer.store import Store
from recounting import Recounter
from tests.media import write_video

MOST_SEQUENCES = 1000  # the caller holds every sequence, at 60 kB a video


def steps(scene: Scene) -> Steps:
    store, key = scene.open_store(), fingerprint(scene.tape)
    keys, tape = list(store.fingerprints()), store.get([key])[key]
    yield Step("`analyse`, 4 s", partial(analyse, write_video(scene.scratch / "short.mp4", "house", "car")))
    yield Step("`open_store`", scene.open_store)
    yield Step("`Store.get`, 20", partial(store.get, [key, *keys[:19]]))
    yield Step("`Store.concept_sequence`", partial(store.concept_sequence, key))
    yield Step("`Store.find_words`", partial(store.find_words, "birthday cake"))
    yield Step("`Store.find_concepts`", partial(store.find_concepts, [EVENT, "dog", "beach"]))
    yield Step("`Store.delete`", partial(store.delete, [key]), repeats=False)
    yield Step("`Store.put`", partial(store.put, [tape]))
    if not scene.server:  # the rest use no store
        yield from _learning(store, keys, tape)


def _learning(store: Store, keys: list[str], tape: Analysis) -> Steps:
    kit, library = EventKit(EVENT), list(store.get(keys).values())
    best = train(kit, []).probabilities(library[:MOST_SEQUENCES]).argsort()[-EXAMPLES:]
    shown = {library[row].fingerprint: library[row] for row in best}
    examples = [Example(each, "positive") for each in shown.values()]
    detector = train(kit, examples, library[:100])
    yield Step("`train`, the library as background", partial(train, kit, examples, library))
    yield Step("`Detector.probabilities`, the library", partial(detector.probabilities, library))
    yield Step("`Detector.moments`", partial(detector.moments, tape))
    yield Step("`Detector.contributions`", partial(detector.contributions, tape))
    learn = partial(Recounter.train, detector, kit, examples, library)
    yield Step("`Recounter.recount`", partial(learn().recount, tape))
    yield Step("`Recounter.train`", learn)

    videos = [*shown.values(), tape, *library][:MOST_SEQUENCES]
    sequences, y = [concept_scores(v.picture.vectors) for v in videos], [v.fingerprint in shown for v in videos]
    model: Any
    for model in HCRF(), BaggedHCRF():
        name = type(model).__name__
        yield Step(f"`{name}.fit`, up to {MOST_SEQUENCES:,}", partial(model.fit, sequences, y))
        yield Step(f"`{name}.predict_proba`, the same", partial(model.predict_proba, sequences))
