"""Speech from espeak-ng, for generated videos. Whisper hears everyday sentences of eight words or more best."""

import subprocess
import tempfile
from functools import cache

import numpy as np
from scipy.io import wavfile
from scipy.signal import resample_poly

from indexer.sound import RATE

ENGLISH = "en-gb-x-rp"  # the voice that Whisper understands best
BIRTHDAY = "Happy birthday to you, now blow out the candles on the cake."
TIRE = "First we lift the car, and then we change the flat tire."
WEATHER = "The weather will be cold tomorrow, with snow in the mountains."


@cache
def speak(text, voice=ENGLISH):
    """Mono float32 samples at 16 kHz, with no silence before or after. Twelve words take about four seconds."""
    with tempfile.NamedTemporaryFile() as wav:
        subprocess.run(["espeak-ng", "-w", wav.name, "-v", voice, "-s", "150"], input=text.encode(), check=True)
        rate, samples = wavfile.read(wav.name)
    return resample_poly(np.trim_zeros(samples) / 2**15, RATE, rate).astype(np.float32)


def track(said, duration, voice=ENGLISH):
    """Silence of `duration` seconds, with each text of `said`, {start in seconds: text}, spoken into it."""
    samples = np.zeros(round(duration * RATE), np.float32)
    for start, text in said.items():
        first, speech = round(start * RATE), speak(text, voice)
        assert first + len(speech) <= len(samples), f"{text!r} takes {len(speech) / RATE:.1f} s"
        samples[first : first + len(speech)] += speech
    return samples


def write_track(path, said, duration, voice=ENGLISH):
    """`track` as a WAV file, which Recount indexes as it is and ffmpeg takes as an input."""
    wavfile.write(path, RATE, track(said, duration, voice))
    return path
