"""Comparing methods on the library's videos. No label, event or detector changes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from detection.comparison import Comparison, Split, cross_validation, hold_out
from detection.evaluation import trec_qrels, trec_run
from detection.kit import EventKit
from detection.methods import Task, find_method
from indexer.analysis import Analysis
from indexer.errors import RecountError
from indexer.names import readable
from medsite.actions.events import clean_name, event_named
from medsite.actions.examples import background, codebooks, examples
from medsite.actions.labels import FileLabel
from medsite.models import Label, Video


def evaluate(
    methods: Sequence[str],
    events: Sequence[str] = (),
    train: Sequence[FileLabel] | None = None,
    test: Sequence[FileLabel] | None = None,
    folds: int = 5,
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> Comparison:
    """Learn from `train`, or else the library's labels, and score on `test`, or else by cross-validation."""
    chosen = {name: find_method(name) for name in methods}
    taught = _by_event(_library_labels() if train is None else train)
    judged = taught if test is None else _by_event(test)
    comparison, keys = Comparison(), _wanted(events, judged)
    library = background()
    for done, key in enumerate(keys):
        try:
            splits = _splits(judged[key][0].event, taught[key], None if test is None else judged[key], folds, library)
        except RecountError as error:
            comparison.faults.append(str(error))
            continue
        names = _video_names(judged[key])
        for at, (name, method) in enumerate(chosen.items()):
            progress((done + at / len(chosen)) / len(keys), f"{judged[key][0].event}: {name}")
            comparison.add(name, method, splits, names)
    if not any(comparison.scores.values()):
        raise RecountError("\n".join(comparison.faults))
    return comparison


def write_trec(comparison: Comparison, folder: Path) -> None:
    """METHOD.run for each method, and the judgements in qrels.txt."""
    files = {f"{method}.run": trec_run(method, scores) for method, scores in comparison.scores.items()}
    for name, lines in {**files, "qrels.txt": trec_qrels(comparison.truth)}.items():
        (folder / name).write_text("".join(lines), encoding="ascii")


def _library_labels() -> Iterable[FileLabel]:
    return map(FileLabel._make, Label.objects.order_by("pk").values_list("event__name", *FileLabel._fields[1:]))


def _by_event(labels: Iterable[FileLabel]) -> dict[str, list[FileLabel]]:
    grouped = defaultdict(list)
    for label in labels:
        grouped[label.event.casefold()].append(label)
    return grouped


def _wanted(events: Sequence[str], labels: Mapping[str, list[FileLabel]]) -> list[str]:
    if not labels:
        raise RecountError("There are no labels to evaluate with. Import some, or give a file with --train or --test.")
    keys = {clean_name(event).casefold(): event for event in events}
    if unknown := [event for key, event in keys.items() if key not in labels]:
        raise RecountError(f'There are no labels for "{readable(unknown[0])}" to evaluate with.')
    return sorted(keys or labels)


def _splits(
    name: str, train: list[FileLabel], test: list[FileLabel] | None, folds: int, library: list[Analysis]
) -> list[Split]:
    event, labelled = event_named(name), examples(train)
    known = {example.analysis.fingerprint for example in labelled}
    unlabelled = [analysis for analysis in library if analysis.fingerprint not in known]
    books = codebooks([*unlabelled, *(example.analysis for example in labelled)])
    task = Task(EventKit(name, event.kit if event else ""), labelled, unlabelled, books)
    return cross_validation(task, folds) if test is None else [hold_out(task, examples(test))]


def _video_names(labels: list[FileLabel]) -> dict[str, str]:
    """Each fingerprint's file name, with the fingerprint added where two videos share a name."""
    videos = Video.objects.only("name", "fingerprint").in_bulk({label.video_id for label in labels}).values()
    counts = Counter(video.name for video in videos)
    return {v.fingerprint: v.name if counts[v.name] == 1 else f"{v.name}.{v.fingerprint}" for v in videos}
