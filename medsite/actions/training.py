"""Training an event, and changing the detector that it uses. Search sees the old one until the new one is whole."""

import uuid

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Max

from detection.kit import EventKit
from medsite.actions.detectors import Learned, learned
from medsite.actions.examples import background, codebooks, examples
from medsite.actions.scoring import score_videos, write_scores
from medsite.jobs.delivery import announce
from medsite.jobs.lease import Progress
from medsite.jobs.queue import enqueue
from medsite.models import DetectorVersion, Event, Job, Library, Score, Video
from recounting import Recounter

LEARNING_SHARE = 0.8  # of the progress bar; scoring has the rest


def request_training(event: Event) -> Job:
    """Have a worker train the event. A training that is under way starts again, with today's labels."""
    return request(event, {})


def use_version(version: DetectorVersion) -> Job:
    """Have a worker put an earlier version back in use."""
    return request(version.event, {"number": version.number})


def request(event: Event, options: dict[str, int]) -> Job:
    enqueue(Job.Kind.TRAIN, [event.pk], options, restart=True)
    announce(Job.Kind.TRAIN)
    return Job.objects.get(kind=Job.Kind.TRAIN, target=event.pk)


def training_job(event: Event) -> Job | None:
    return Job.objects.filter(kind=Job.Kind.TRAIN, target=event.pk).first()


def renew_detector(event_id: int, progress: Progress, number: int | None = None) -> None:
    """The training job: learn a detector, or take the version of that number; score the library; then switch."""
    if (event := Event.objects.filter(pk=event_id).first()) is None:
        return
    if number is None:
        new = learn(event, lambda share, step: progress(LEARNING_SHARE * share, step))
        version = DetectorVersion(event=event, threshold=new.detector.threshold, report=new.detector.report)
        version.file.save(uuid.uuid4().hex, ContentFile(new.to_bytes()), save=False)
    else:
        version = event.versions.get(number=number)

    revision = Library.current().revision
    (scores,) = score_videos(
        [learned(version).detector],
        Video.objects.all(),
        lambda share, step: progress(LEARNING_SHARE + (1 - LEARNING_SHARE) * share, step),
    )
    switch(version, scores, revision)


def learn(event: Event, progress: Progress) -> Learned:
    from detection.training import train  # scikit-learn takes a second to load, and pages never need it

    progress(0, "Reading the examples")
    labels = list(event.labels.all())
    labelled, unlabelled = examples(labels), background({label.video_id for label in labels})
    kit = EventKit(event.name, event.kit)
    books = codebooks([*unlabelled, *(example.analysis for example in labelled)])
    detector = train(kit, labelled, unlabelled, books, progress=progress)
    progress(1, "Choosing what counts as evidence")
    return Learned(detector, Recounter.train(detector, kit, labelled, unlabelled))


@transaction.atomic
def switch(version: DetectorVersion, scores: dict[int, float], revision: int) -> None:
    event = Event.objects.select_for_update().filter(pk=version.event_id)
    if not event.exists():
        return
    versions = DetectorVersion.objects.filter(event=version.event_id)
    if version.pk is None:
        version.number = versions.aggregate(last=Max("number", default=0))["last"] + 1
        version.save()
    Score.objects.filter(version__in=versions).delete()
    write_scores(version, scores, revision)
    event.update(detector=version)
