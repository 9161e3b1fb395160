"""Which Whisper is used, and the one copy of it that all videos share."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from indexer.cache import built, once
from indexer.errors import Unavailable
from indexer.threads import CORES

if TYPE_CHECKING:
    from ctranslate2.models import Whisper
    from tokenizers import Tokenizer

DEFAULT, DEFAULT_REVISION = "base", "e37978b90ca9030d5170a5c07aadb050351a65bb"
WORKERS = min(CORES, 4)  # each has working memory of its own; further cores join in on the products


class Loaded(NamedTuple):
    network: "Whisper"
    tokeniser: "Tokenizer"


def size() -> str:
    """RECOUNT_WHISPER_MODEL, as "small" or as "openai/whisper-small"."""
    setting = os.environ.get("RECOUNT_WHISPER_MODEL", "").strip() or DEFAULT
    name = setting.lower().removeprefix("openai/").removeprefix("whisper-")
    if not re.fullmatch(r"tiny|base|small|medium|large(-v[23])?|large-v3-turbo", name):
        raise Unavailable(
            f"RECOUNT_WHISPER_MODEL is {setting!r}. It can be tiny, base, small, medium, large-v3 or large-v3-turbo."
        )
    return name


def converted() -> Path:
    """The model's folder. The first call on a machine downloads the weights (290 MB for base) and converts them."""
    name = size()

    def build(folder: Path) -> None:
        from indexer.whisper_convert import convert

        convert(f"openai/whisper-{name}", DEFAULT_REVISION if name == DEFAULT else "main", folder)

    return built(f"whisper-{name}-1", build)


@once
def loaded() -> Loaded:
    from ctranslate2.models import Whisper
    from tokenizers import Tokenizer

    folder = converted()
    threads = {"inter_threads": WORKERS, "intra_threads": min(CORES // WORKERS, 4)}
    network = Whisper(str(folder), "cuda" if _gpu_works(folder) else "cpu", compute_type="auto", **threads)
    return Loaded(network, Tokenizer.from_file(str(folder / "tokenizer.json")))


def _gpu_works(folder: Path) -> bool:
    """CTranslate2 counts a GPU that has only its driver, and misses cuBLAS at the first product."""
    import ctranslate2
    import numpy as np

    if not ctranslate2.get_cuda_device_count():
        return False
    try:
        network = ctranslate2.models.Whisper(str(folder), "cuda", compute_type="auto")
        network.encode(ctranslate2.StorageView.from_array(np.zeros((1, network.n_mels, 100), np.float32)))
    except (RuntimeError, ValueError):
        return False
    return True
