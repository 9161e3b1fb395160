"""Turns SigLIP 2's published weights into the files that `indexer.siglip` runs. No PyTorch is needed."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from PIL import Image
from safetensors import safe_open

from indexer import siglip
from indexer.cache import download
from indexer.siglip_graph import HEADS, MICROSOFT, WIDTH, Graph, Peaks

REPOSITORY, REVISION = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
# The channels that stand out are the same for any input, so a few samples find them.
SAMPLE_TEXTS = ("rain", "a photo of a red bicycle.", "two people carry a table up the stairs while a child watches")
SAMPLE_GRAINS = (3, 8, 24, 100)  # random pictures with this many colours across

Tower = Callable[[Graph], str]


def write_eight_bit(folder: Path) -> None:
    """Both towers for the CPU, with the tokeniser and the token table."""
    shutil.copyfile(download(REPOSITORY, REVISION, "tokenizer.model"), folder / "tokenizer.model")
    write_token_table(folder / "tokens.npy")
    random = np.random.default_rng(0)
    pictures = [Image.fromarray(random.integers(0, 256, (n, n, 3), np.uint8)) for n in SAMPLE_GRAINS]
    for tower, name, samples in (
        (picture_tower, "vision_model", [siglip.patches(np.asarray(picture)) for picture in pictures]),
        (text_tower, "text_model", [siglip.token_rows(text, folder) for text in SAMPLE_TEXTS]),
    ):
        graph = Graph(weights(), name, measure_peaks(tower, name, samples, folder))
        save(graph.model([tower(graph)]), folder / f"{name}.onnx")


def write_float(folder: Path) -> None:
    """The picture tower for a GPU, which has no use for the 8-bit operators."""
    graph = Graph(weights(), "vision_model")
    save(graph.model([picture_tower(graph)]), folder / "vision_model.onnx")


def weights() -> safe_open:
    return safe_open(download(REPOSITORY, REVISION, "model.safetensors"), "numpy")


def save(model: onnx.ModelProto, path: Path) -> None:
    """Weights in a file of their own are mapped, not parsed, so the model loads in a twentieth of a second."""
    onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")
    shutil.copymode(path, path.with_suffix(".weights"))  # onnx makes it private to this user


def write_token_table(path: Path) -> None:
    """Most of the model's size. It stays outside the graph, so that a query reads only its own rows."""
    source = weights().get_slice("text_model.embeddings.token_embedding.weight")
    rows, step = source.get_shape()[0], 16_000
    table = np.lib.format.open_memmap(path, "w+", np.float16, (rows, WIDTH))
    for start in range(0, rows, step):
        table[start : start + step] = source[start : start + step]
    table.flush()


def measure_peaks(tower: Tower, name: str, samples: Iterable[np.ndarray], folder: Path) -> Peaks:
    graph = Graph(weights(), name)
    tower(graph)
    norms = graph.norms
    with TemporaryDirectory(dir=folder) as scratch:
        save(graph.model(list(norms.values())), Path(scratch, "float.onnx"))
        del graph
        session = siglip.open_session(Path(scratch, "float.onnx"))
        peaks = np.max([np.abs(session.run(None, {"x": x})).max(axis=(1, 2)) for x in samples], axis=0)
    return dict(zip(norms, peaks, strict=True))


def picture_tower(graph: Graph) -> str:
    kernel = graph.weight("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    x = graph.encoder(graph.linear("x", kernel, graph.weight("embeddings.patch_embedding.bias")))
    x = attention_pool(graph, graph.norm(x, *graph.layer("post_layernorm")))
    hidden = graph.linear(graph.norm(x, *graph.layer("head.layernorm")), *graph.layer("head.mlp.fc1"))
    hidden = graph.node("FastGelu", hidden, domain=MICROSOFT)
    return graph.node("Add", x, graph.linear(hidden, *graph.layer("head.mlp.fc2")))


def attention_pool(graph: Graph, x: str) -> str:
    """The one query is a constant, so the keys' projection folds into it and the values' follows the pooling."""
    matrices = graph.weight("head.attention.in_proj_weight").reshape(3, HEADS, -1, WIDTH)
    biases = graph.weight("head.attention.in_proj_bias").reshape(3, HEADS, -1)
    query = matrices[0] @ graph.weight("head.probe").ravel() + biases[0]
    probes = np.einsum("hd,hdw->hw", query, matrices[1]) / (WIDTH // HEADS) ** 0.5
    attention = graph.node("Softmax", graph.node("MatMul", probes, graph.node("Transpose", x, perm=[0, 2, 1])))
    pooled = graph.node("Reshape", graph.node("MatMul", attention, x), np.array([HEADS, 1, WIDTH]))
    values = graph.linear(pooled, matrices[2].transpose(0, 2, 1), biases[2][:, None])
    return graph.linear(graph.node("Reshape", values, np.array([1, WIDTH])), *graph.layer("head.attention.out_proj"))


def text_tower(graph: Graph) -> str:
    last = graph.node("Gather", graph.encoder("x"), np.array(siglip.TOKENS - 1), axis=1)
    return graph.linear(graph.norm(last, *graph.layer("final_layer_norm")), *graph.layer("head"))
