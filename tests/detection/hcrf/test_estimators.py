import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from detection import HCRF, BaggedHCRF
from detection.evaluation import average_precision
from detection.hcrf import estimators
from detection.hcrf.states import describe_states
from indexer.errors import RecountError
from tests.detection.hcrf.reference import ordered_videos, showing


@pytest.fixture(scope="module")
def ordered():
    return ordered_videos(np.random.default_rng(0), 160)


def precision(model, videos, y):
    return average_precision(y, model.decision_function(videos))


def needles(random, count, concepts=60):
    """One shot of each positive shows concept 0. Returns the videos, their labels and a mask of those shots."""
    y = (np.arange(count) % 10 == 0).astype(int)
    kinds = random.integers(1, concepts, (count, 8))
    kinds[np.flatnonzero(y), random.integers(8, size=y.sum())] = 0
    return [showing(random, row, concepts) for row in kinds], y, list(kinds == 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", [HCRF(), BaggedHCRF(), HCRF(n_states=7, window=1), BaggedHCRF(max_negatives=50)])
def test_order_alone_separates_the_classes(model, seed):
    random = np.random.default_rng(seed)
    assert precision(model.fit(*ordered_videos(random, 160)), *ordered_videos(random, 300)) >= 0.97


@pytest.mark.parametrize("init", ["clusters", "random"])
def test_without_transitions_order_means_nothing(ordered, init):
    model, videos = HCRF(transitions=False, init=init).fit(*ordered), ordered[0]
    assert not model.model_.members[0].transitions.any()
    assert model.decision_function([v[::-1] for v in videos]) == pytest.approx(
        model.decision_function(videos), abs=1e-4
    )


def test_the_three_steps_alone_already_rank_well_and_a_random_start_does_not(ordered):
    assert precision(HCRF(max_iter=0).fit(*ordered), *ordered) > 0.9
    assert precision(HCRF(max_iter=0, init="random").fit(*ordered), *ordered) < 0.5


@pytest.mark.parametrize("settings", [{"init": "random"}, {"smoothing": 0.5}, {"n_states": 3}])
def test_variants_find_one_shot_among_many(settings):
    random = np.random.default_rng(1)
    assert precision(HCRF(**settings).fit(*needles(random, 300)[:2]), *needles(random, 200)[:2]) > 0.9


@pytest.mark.parametrize("guide", ["name", "marks"])
def test_guidance_finds_the_event_in_a_single_positive(guide):
    random = np.random.default_rng(2)
    (videos, y, marks), (test, truth, places) = needles(random, 60), needles(random, 300)
    y, videos, marks = (part[:10] + part[11:20] for part in (list(y), videos, marks))

    guided = BaggedHCRF().fit(videos, y, **({"name_column": 0} if guide == "name" else {"guidance": marks}))

    assert precision(BaggedHCRF().fit(videos, y), test, truth) < 0.7
    assert precision(guided, test, truth) > 0.95
    assert (guided.model_.likeliest_states(test[0]) == 0).tolist() == places[0].tolist()


def test_the_defaults_are_the_papers(monkeypatch):
    trained = []
    monkeypatch.setattr(estimators, "train", lambda sequences, y, start, sigma, iterations, **_: (
        trained.append((tuple(sequences.starts), y.sum(), len(y), sigma, iterations)) or start
    ))  # fmt: skip
    videos, y = ordered_videos(np.random.default_rng(0), 1600)

    members = BaggedHCRF().fit(videos, y).model_.members

    subsets, positives, sizes, sigmas, iterations = map(set, zip(*trained, strict=True))
    assert (len(members), len(set(trained)), len(subsets), len(members[0].weights)) == (40, 40, 10, 10)
    assert (positives, sizes, sigmas, iterations) == ({400}, {1400}, {0.5, 1, 2, 4}, {50})


def test_identical_subsets_are_trained_once(ordered):
    assert len(BaggedHCRF().fit(*ordered).model_.members) == 4


def test_cross_validation_rejects_subsets_that_are_too_small_to_learn_from():
    videos, y, _ = needles(np.random.default_rng(3), 120)
    bag = BaggedHCRF(bagging="auto", max_negatives=1, n_subsets=1, sigmas=[2]).fit(videos, y)
    assert (bag.bagging_, len(bag.model_.members)) == ("sigmas", 1)


def test_the_same_seed_gives_the_same_model(ordered):
    first, again, other = (BaggedHCRF(max_negatives=40, random_state=s).fit(*ordered).model_ for s in (1, 1, 2))
    assert all(np.array_equal(array, again.to_arrays()[name]) for name, array in first.to_arrays().items())
    assert not np.array_equal(first.members[0].weights, other.members[0].weights)


def test_it_behaves_as_a_scikit_learn_classifier(ordered):
    videos, y = ordered[0], np.array(["no", "yes"])[ordered[1]]
    model = clone(HCRF().set_params(sigma=4)).fit(videos, y)
    probabilities, odds = model.predict_proba(videos), model.decision_function(videos)

    assert model.predict(videos).tolist() == y.tolist()
    assert np.log(probabilities[:, 1] / probabilities[:, 0]) == pytest.approx(odds)
    assert cross_val_score(BaggedHCRF(), videos, y, cv=2, scoring="roc_auc").min() > 0.97
    assert model.predict_proba([]).shape == (0, 2)
    with pytest.raises(NotFittedError):
        HCRF().predict(videos)


@pytest.mark.parametrize(
    "videos",
    [
        [np.ones((1, 1)), np.zeros((1, 1))],
        [np.zeros((3, 2)), np.zeros((2, 2)), np.zeros((0, 2))],
        [np.random.default_rng(0).random((length, 3)) for length in (10_000, 2)],
        [np.random.default_rng(0).normal(0, 1e5, (length, 3)) for length in (4, 5)],
    ],
    ids=["fewer shots than states", "all alike or empty", "ten thousand shots", "huge scores"],
)
@pytest.mark.parametrize("name_column", [None, 0])
def test_awkward_videos_give_finite_scores(videos, name_column):
    model = HCRF(max_iter=5).fit(videos, np.arange(len(videos)) == 0, name_column=name_column)
    assert np.isfinite(model.decision_function(videos)).all()
    assert np.isfinite(model.decision_function([videos[0][:0]])).all()


def test_a_stored_model_scores_the_same_without_scikit_learn(ordered, tmp_path):
    model = BaggedHCRF(window=1, smoothing=0.5).fit(*ordered)
    np.savez(tmp_path / "model.npz", video=ordered[0][0], **model.model_.to_arrays())
    script = """import sys, numpy
from detection.hcrf.model import FittedHCRF
arrays = numpy.load(sys.argv[1])
print(FittedHCRF.from_arrays(arrays).log_odds([arrays["video"]])[0], "sklearn" in sys.modules)"""

    odds, imported = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model.npz"], text=True).split()

    assert (float(odds), imported) == (model.decision_function(ordered[0][:1])[0], "False")


def test_table_5_shows_the_events_shot_and_the_order_that_matters(ordered):
    videos, y, marks = needles(np.random.default_rng(4), 200, concepts=8)
    names, positives = [f"concept {c}" for c in range(20)], {str(at): videos[at] for at in np.flatnonzero(y)}
    best, *others = json.loads(json.dumps(describe_states(BaggedHCRF().fit(videos, y).model_, names[:8], positives)))

    assert best["concepts"][0][0] == "concept 0"
    assert best["relevance"] == pytest.approx(best["label"][1] - best["label"][0])
    assert [marks[int(video)][shot] for video, shot in best["examples"]] == [True] * 4
    assert sum(state["share"] for state in [best, *others]) == pytest.approx(1)

    model = HCRF().fit(*ordered).model_
    first, second = model.likeliest_states(showing(np.random.default_rng(0), [0, 1]))
    moves = {state["state"]: state["transitions"] for state in describe_states(model, names, {})}
    assert moves[first][second] > 1 > -1 > moves[second][first]


GOOD = [np.ones((2, 3)), np.zeros((2, 3))]


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (HCRF(), ([], []), "two distinct labels"),
        (HCRF(), (GOOD, [1, 1]), "two distinct labels"),
        (HCRF(), (GOOD, [1, np.nan]), "two distinct labels"),
        (HCRF(), (GOOD, [0, 1, 1]), "2 videos, but the labels"),
        (HCRF(), (np.ones((2, 3)), [0, 1]), r"Video 0 has the shape \(3,\)"),
        (HCRF(), ([GOOD[0], np.ones((2, 4))], [0, 1]), "Video 1 has 4 concepts where 3"),
        (HCRF(), ([GOOD[0], [["a"]]], [0, 1]), "Video 1 is not an array of numbers"),
        (HCRF(), ([GOOD[0], np.full((2, 3), np.nan)], [0, 1]), "NaN"),
        (HCRF(), ([GOOD[0], np.ones((0, 3))], [0, 1]), "that have shots"),
        (HCRF(), (GOOD, [0, 1], [None]), "guidance for 1"),
        (HCRF(), (GOOD, [0, 1], [None, [0, 2]]), "guidance for video 1"),
        (HCRF(), (GOOD, [0, 1], None, 3), "name_column is 3"),
        (HCRF(n_states=0), (GOOD, [0, 1]), "n_states must be"),
        (HCRF(sigma=0), (GOOD, [0, 1]), "sigma must be"),
        (HCRF(init="kmeans"), (GOOD, [0, 1]), "init must be"),
        (HCRF(smoothing=-1), (GOOD, [0, 1]), "smoothing must be"),
        (BaggedHCRF(sigmas=2), (GOOD, [0, 1]), "sigmas must be"),
        (BaggedHCRF(bagging="both"), (GOOD, [0, 1]), "bagging must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, arguments, message):
    with pytest.raises(ValueError, match=message) as raised:
        model.fit(*arguments)
    assert isinstance(raised.value, RecountError)


def test_scoring_refuses_another_vocabulary():
    with pytest.raises(RecountError, match="4 concepts where 3"):
        HCRF().fit(GOOD, [0, 1]).decision_function([np.ones((2, 4))])
