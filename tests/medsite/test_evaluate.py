import json

import pytest
import pytrec_eval

from indexer.errors import RecountError
from medsite.actions import events
from medsite.management.commands.evaluate import Command
from medsite.models import DetectorVersion, Event
from tests.analyses import Footage
from tests.medsite.stock import stock

CAKE = "a birthday cake with candles"


@pytest.fixture
def evaluate(library, capsys, monkeypatch):
    monkeypatch.setattr("medsite.management.base.open_library", lambda *_, **__: None)

    def run(*arguments):
        Command().run_from_argv(["recount", "evaluate", *map(str, arguments)])
        return capsys.readouterr()

    return run


@pytest.fixture
def labels(library):
    footage = Footage(noise=0.1)
    return [
        (
            stock(
                footage.showing(*[CAKE] * 2 * (kind == "positive"), shots=4), f"/footage/{at % 2}/clip {at // 2}.mp4"
            ),
            kind,
        )
        for at, kind in enumerate(["positive", "negative", "negative"] * 6)
    ]


def write(path, event, labels):
    path.write_text("event,video,label\n" + "".join(f"{event},{video.file},{kind}\n" for video, kind in labels))
    return path


def test_the_librarys_labels_are_cross_validated_and_a_thin_event_is_named(evaluate, labels):
    party, parade = events.add_event("party"), events.add_event("parade")
    for video, kind in labels:
        events.label(party, video, kind)
    events.label(parade, *labels[0])

    out, errors = evaluate("svm-max", "svm-average", "--folds", 3)

    assert out.splitlines() == [
        "Event              svm-max  svm-average",
        "party                1.000        1.000",
        "Mean AP              1.000        1.000",
        "p against svm-max        -        1.000",
    ]
    assert errors == '"parade" needs two positive videos and a negative one to be cross-validated.\n'


def test_files_of_labels_give_trec_runs_with_the_same_ap_and_change_nothing(evaluate, labels, tmp_path):
    mislabelled = [(labels[9][0], "negative"), (labels[10][0], "positive"), *labels[11:]]
    train, test = write(tmp_path / "train.csv", "cake", labels), write(tmp_path / "test.csv", "Cake", mislabelled)

    out, _ = evaluate("svm-average", "--train", train, "--test", test, "--json", "--trec", tmp_path / "runs")

    run = pytrec_eval.parse_run((tmp_path / "runs/svm-average.run").read_text().splitlines())
    qrels = pytrec_eval.parse_qrel((tmp_path / "runs/qrels.txt").read_text().splitlines())
    ap = pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run)["Cake"]["map"]
    assert json.loads(out) == {
        "method": "svm-average",
        "ap": {"Cake": pytest.approx(ap)},
        "mean_ap": pytest.approx(ap),
        "p": None,
    }
    assert 0.3 < ap < 0.95
    assert len(run["Cake"]) == 9
    assert not Event.objects.exists()
    assert not DetectorVersion.objects.exists()


def test_tested_videos_are_never_learned_from(evaluate, labels, tmp_path):
    file = write(tmp_path / "labels.csv", "cake", labels)
    with pytest.raises(RecountError, match="needs a positive"):
        evaluate("svm-max", "--train", file, "--test", file)


def test_mistakes_get_one_line(evaluate, labels, tmp_path):
    file = write(tmp_path / "labels.csv", "cake", labels)
    for arguments, message in [
        ((), "no labels to evaluate with"),
        (("svm",), 'no method "svm"'),
        (("--train", file, "--event", "parade"), 'no labels for "parade"'),
        (("--train", file, "--folds", 1), "at least 2 folds"),
        (("--test", write(tmp_path / "test.csv", "cake", labels[1:3])), "no positive among the test labels"),
    ]:
        with pytest.raises(RecountError, match=message):
            evaluate(*arguments)


def test_the_methods_are_listed(evaluate):
    assert "svm-max              A linear SVM on maximum-pooled concept scores\n" in evaluate("--list").out
