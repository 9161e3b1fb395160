"""SigLIP 2 on ONNX Runtime: pictures and texts as unit vectors in one space."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from indexer.analysis import VECTOR_SIZE
from indexer.cache import built, once
from indexer.threads import CORES

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from sentencepiece import SentencePieceProcessor

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads it on import

NAME = "siglip2-base-224-v2"  # a change to the conversion needs a new name
SIDE, PATCH, TOKENS = 224, 16, 64
GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider")


def embed_frame(rgb: np.ndarray) -> np.ndarray:
    """(height, width, 3) uint8 of any size -> (768,) float32. A call uses one core; calls may overlap."""
    return run(picture_session(), patches(rgb))


def embed_texts(texts: Sequence[str]) -> np.ndarray:
    """(texts, 768) float32. Only a text's first 63 tokens count."""
    with ThreadPoolExecutor(CORES) as pool:
        vectors = list(pool.map(lambda text: run(text_session(), token_rows(text, converted())), texts))
    return np.array(vectors, np.float32).reshape(-1, VECTOR_SIZE)


def run(session: "InferenceSession", x: np.ndarray) -> np.ndarray:
    vector = session.run(None, {"x": x})[0].ravel()
    return vector / np.linalg.norm(vector)


def patches(rgb: np.ndarray) -> np.ndarray:
    """The picture squeezed to a square, as in training, and cut into (1, 196, 16 x 16 x 3) values in [-1, 1]."""
    from PIL import Image

    square = np.asarray(Image.fromarray(rgb).resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    across = SIDE // PATCH
    tiles = square.reshape(across, PATCH, across, PATCH, 3).swapaxes(1, 2).reshape(1, across**2, -1)
    return tiles.astype(np.float32) / 127.5 - 1


def token_rows(text: str, folder: Path) -> np.ndarray:
    """(1, 64, 768): the text in lower case, then its end mark and padding, as in training."""
    tokeniser, table = load_tokens(folder)
    ids = [*tokeniser.encode(text.lower().encode(errors="replace"))[: TOKENS - 1], tokeniser.eos_id()]
    return table[None, ids + [tokeniser.pad_id()] * (TOKENS - len(ids))].astype(np.float32)


@cache
def load_tokens(folder: Path) -> tuple["SentencePieceProcessor", np.ndarray]:
    from sentencepiece import SentencePieceProcessor

    tokeniser = SentencePieceProcessor(model_proto=(folder / "tokenizer.model").read_bytes())
    return tokeniser, np.load(folder / "tokens.npy", mmap_mode="r")


@once
def converted() -> Path:
    """The model's folder. The first call on a machine downloads 1.5 GB and converts it."""

    def build(folder: Path) -> None:
        from indexer.siglip_convert import write_eight_bit

        write_eight_bit(folder)

    return built(NAME, build)


@once
def text_session() -> "InferenceSession":
    path = converted() / "text_model.onnx"
    load_tokens(path.parent)
    return open_session(path)


def converted_for_gpu() -> Path:
    from indexer.siglip_convert import write_float

    return built(f"{NAME}-float", write_float)


def gpu_providers() -> list[str]:
    """Those that the user's build of ONNX Runtime has."""
    from onnxruntime import get_available_providers

    return [name for name in GPU_PROVIDERS if name in get_available_providers()]


@once
def picture_session() -> "InferenceSession":
    if gpus := gpu_providers():
        session = open_session(converted_for_gpu() / "vision_model.onnx", gpus)
        if session.get_providers()[0] in gpus:  # without its driver, a GPU build falls back to the CPU
            return session
    return open_session(converted() / "vision_model.onnx")


def open_session(path: Path, gpus: Sequence[str] = ()) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # one frame on each core is faster than all cores on each frame
    return onnxruntime.InferenceSession(path, options, providers=[*gpus, "CPUExecutionProvider"])
