"""Evidence as a timeline for an editing suite, pointing at the original files by their own timecode."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import BinaryIO

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from indexer.errors import RecountError
from medsite.exports.cuts import Cut, evidence_cuts, one_line, sequence_rate
from medsite.exports.shapes import Result

MOST_EDL_EVENTS = 999  # CMX 3600 numbers them with three digits
LONGEST_EDL_TITLE = 70


def write_otio(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    out.write(otio.adapters.write_to_string(_timeline(title, evidence_cuts(results)), "otio_json").encode())


def write_final_cut(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    """Final Cut Pro 7's XML, which is the one that Premiere and Resolve import."""
    out.write(otio.adapters.write_to_string(_timeline(title, evidence_cuts(results)), "fcp_xml").encode())


def write_edl(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    """CMX 3600. OpenTimelineIO's writer would relabel every source in one rate, as drop-frame, and without sound."""
    cuts = evidence_cuts(results)
    if len(cuts) > MOST_EDL_EVENTS:
        raise RecountError(f"An EDL holds {MOST_EDL_EVENTS} cuts, and this has {len(cuts)}. Export fewer results.")
    rate, drop_frame = _sequence_clock(cuts)
    lines = [f"TITLE: {one_line(title)[:LONGEST_EDL_TITLE]}", _frame_code_mode(drop_frame)]
    edges = [round(time * rate) for time in accumulate((cut.duration for cut in cuts), initial=Fraction(0))]
    mode = drop_frame
    for number, (cut, placed) in enumerate(zip(cuts, pairwise(edges), strict=True), 1):
        source = [_timecode(cut.origin + frame, cut.rate, cut.drop_frame) for frame in (cut.first, cut.last)]
        record = [_timecode(frame, rate, drop_frame) for frame in placed]
        tracks = "AA" if not cut.media.width else "AA/V" if cut.media.has_sound else "V"
        lines.append("")
        if cut.drop_frame != mode:
            mode = cut.drop_frame
            lines.append(_frame_code_mode(mode))
        # The reel AX tells an editing suite to find the file by the name in the comment.
        lines.append(f"{number:03}  AX       {tracks:5} C        {' '.join(source + record)}")
        lines.append(f"* FROM CLIP NAME: {one_line(cut.path.name)}")
        lines.append(f"* COMMENT: {cut.note}")
        if cut.rate != rate:
            lines.append(f"* SOURCE FRAME RATE: {float(cut.rate):.5g}")
    out.write("".join(f"{line}\r\n" for line in lines).encode())


def _timeline(title: str, cuts: Sequence[Cut]) -> otio.schema.Timeline:
    rate, drop_frame = _sequence_clock(cuts)
    picture = otio.schema.Track("Picture", kind=otio.schema.TrackKind.Video)
    sound = otio.schema.Track("Sound", kind=otio.schema.TrackKind.Audio)
    for cut in cuts:
        for track, present in ((picture, cut.media.width), (sound, cut.media.has_sound)):
            gap = otio.schema.Gap(source_range=_frames(0, cut.last - cut.first, cut.rate))
            track.append(_clip(cut, track.name) if present else gap)
    largest = max((cut.media for cut in cuts), key=lambda media: media.width * media.height)
    frame = {"video": {"format": {"samplecharacteristics": _size(largest.width or 1920, largest.height or 1080)}}}
    metadata = {"fcp_xml": {**_display_format(drop_frame), "media": frame}}
    return otio.schema.Timeline(one_line(title), [picture, sound], RationalTime(0, float(rate)), metadata)


def _clip(cut: Cut, track: str) -> otio.schema.Clip:
    streams = {
        **({"video": {"samplecharacteristics": _size(cut.media.width, cut.media.height)}} if cut.media.width else {}),
        **({"audio": {}} if cut.media.has_sound else {}),
    }
    whole = _frames(cut.origin, max(round(cut.media.duration * cut.rate), cut.last), cut.rate)
    metadata = {"fcp_xml": {**_display_format(cut.drop_frame), "media": streams}}
    reference = otio.schema.ExternalReference(cut.path.as_uri(), whole, metadata)
    reference.name = one_line(cut.path.name)
    used = _frames(cut.origin + cut.first, cut.last - cut.first, cut.rate)
    # Without the track's name the two clips of a cut are equal, and the XML writer leaves the second one empty.
    notes = {"recount": {"track": track, "evidence": cut.note}, "fcp_xml": {"comments": {"mastercomment1": cut.note}}}
    return otio.schema.Clip(reference.name, reference, used, notes)


def _sequence_clock(cuts: Sequence[Cut]) -> tuple[Fraction, bool]:
    """The rate, and whether to count in drop-frame: as the first source at that rate does."""
    rate = sequence_rate(cuts)
    return rate, next((cut.drop_frame for cut in cuts if cut.rate == rate), False)


def _frames(first: int, count: int, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(first, float(rate)), RationalTime(count, float(rate)))


def _timecode(frame: int, rate: Fraction, drop_frame: bool) -> str:
    return otio.opentime.to_timecode(RationalTime(frame, float(rate)), float(rate), drop_frame)


def _frame_code_mode(drop_frame: bool) -> str:
    return "FCM: DROP FRAME" if drop_frame else "FCM: NON-DROP FRAME"


def _display_format(drop_frame: bool) -> dict[str, dict[str, str]]:
    return {"timecode": {"displayformat": "DF" if drop_frame else "NDF"}}


def _size(width: int, height: int) -> dict[str, str]:
    return {"width": str(width), "height": str(height)}
