"""Writes a dozen short, illustrated home videos with speech and captions: python docs/sample/footage.py FOLDER

It needs espeak-ng for the voice, and an ffmpeg that reads SVG, as Debian's and the one that Recount installs do.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import ffmpeg

from indexer.ffmpeg import program

SCENES = Path(__file__).parent / "scenes"
WIDTH, HEIGHT, RATE, SHOT_SECONDS = 960, 540, 25, 6
PALETTES = {
    "plum": {"deep": "#4a2a5e", "bright": "#ee7fa5", "light": "#fbdfe4"},
    "teal": {"deep": "#17505c", "bright": "#f0a03c", "light": "#d5eee6"},
    "navy": {"deep": "#22366b", "bright": "#58a9dd", "light": "#dbe8f8"},
    "wine": {"deep": "#6b2234", "bright": "#e8694a", "light": "#fde6c8"},
}
CAPTION = f"""<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">
<rect y="452" width="100%" height="64" opacity=".7"/>
<text x="50%" y="498" text-anchor="middle" font-family="sans-serif" font-size="40" fill="#fff">{{}}</text></svg>"""


class Shot(NamedTuple):
    scene: str
    said: str = ""
    caption: str = ""


# The day on which each was shot, its name, its palette and its shots.
VIDEOS = [
    ("2019-06-15", "Summer at the lake", "plum", [
        Shot("mountains", "It took us all morning to drive up to the lake."),
        Shot("balloons", caption="Birthday party at the cabin"),
        Shot("cake", "Happy birthday to you, now blow out the candles on the cake."),
        Shot("sailboat"),
        Shot("campfire"),
    ]),
    ("2021-01-23", "Tape 07", "navy", [
        Shot("snowman", "It snowed all night, so we went out to build a snowman."),
        Shot("mountains"),
        Shot("presents", "You can open your birthday presents after dinner."),
        Shot("cake", caption="Happy 6th birthday"),
    ]),
    ("2022-08-06", "A week on the coast", "teal", [
        Shot("lighthouse", caption="The north coast"),
        Shot("sailboat", "The wind is strong enough to take the boat out today."),
        Shot("cake", "Make a wish, and then we will cut the birthday cake."),
        Shot("balloons"),
    ]),
    ("2023-10-01", "IMG_4410", "wine", [Shot("presents"), Shot("balloons"), Shot("cake"), Shot("campfire")]),
    ("2018-07-21", "Regatta", "wine", [
        Shot("sailboat", caption="Harbour regatta"),
        Shot("lighthouse", "The race goes around the lighthouse and back again."),
    ]),
    ("2020-09-12", "Camping weekend", "teal", [
        Shot("mountains", caption="Day one"),
        Shot("campfire", "We put up the tent, and now we need more wood for the fire."),
    ]),
    ("2019-12-25", "Christmas morning", "wine", [
        Shot("snowman", caption="Merry Christmas"),
        Shot("presents", "Look at all the presents that came during the night."),
    ]),
    ("2022-02-05", "First snow", "plum", [
        Shot("mountains", "The weather will be cold tomorrow, with snow in the mountains."),
        Shot("snowman"),
    ]),
    ("2017-05-28", "Tape 02", "navy", [Shot("lighthouse"), Shot("sailboat"), Shot("campfire")]),
    ("2023-04-16", "IMG_3871", "plum", [Shot("sailboat"), Shot("lighthouse")]),
    ("2021-08-14", "Night in the forest", "navy", [Shot("campfire", "You can see so many stars from here tonight.")]),
    ("2018-03-03", "Tape 04", "teal", [Shot("snowman"), Shot("mountains"), Shot("lighthouse")]),
]  # fmt: skip


def film(shot: Shot, palette: str, scratch: Path) -> tuple[Any, Any]:
    """The shot's picture, which pans slowly, and its sound."""
    scratch.mkdir()
    scene, caption, voice = scratch / "scene.svg", scratch / "caption.svg", scratch / "voice.wav"
    scene.write_text(Template((SCENES / f"{shot.scene}.svg").read_text()).substitute(PALETTES[palette]))
    still = ffmpeg.input(scene, framerate=RATE).filter("format", "yuv444p").filter("loop", RATE * SHOT_SECONDS - 1, 1)
    picture = still.filter("setpts", f"N/{RATE}/TB").filter("crop", WIDTH, HEIGHT, f"(iw-ow)*t/{SHOT_SECONDS}")
    if shot.caption:
        caption.write_text(CAPTION.format(shot.caption))
        picture = picture.overlay(ffmpeg.input(caption))
    subprocess.run(["espeak-ng", "-w", voice, "-v", "en-gb-x-rp", "-s", "150", shot.said or "."], check=True)
    sound = ffmpeg.input(voice).filter("adelay", 600).filter("apad").filter("atrim", end=SHOT_SECONDS)
    return picture.filter("format", "yuv420p").filter("setsar", 1), sound


def write_footage(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for day, name, palette, shots in VIDEOS:
        with tempfile.TemporaryDirectory() as scratch:
            tracks = [track for n, shot in enumerate(shots) for track in film(shot, palette, Path(scratch, str(n)))]
            joined, path = ffmpeg.concat(*tracks, v=1, a=1).node, folder / f"{name}.mp4"
            options = {"r": RATE, "preset": "superfast", "metadata": f"creation_time={day}T12:00:00Z"}
            output = ffmpeg.output(joined[0], joined[1], str(path), **options)
            output.global_args("-v", "error").run(program("ffmpeg"), overwrite_output=True)
        print(path)


if __name__ == "__main__":
    write_footage(Path(sys.argv[1]))
