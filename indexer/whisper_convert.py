"""OpenAI's Whisper weights -> a CTranslate2 model with 8-bit weights, without PyTorch."""

import json
import shutil
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from ctranslate2.specs.model_spec import LayerSpec
from safetensors import safe_open

from indexer.cache import download


def convert(repository: str, revision: str, folder: Path) -> None:
    config, generation, tokenizer = (
        json.loads(download(repository, revision, f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        *(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    with safe_open(download(repository, revision, "model.safetensors"), "numpy") as file:
        _Weights(file).fill(spec)

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(download(repository, revision, "tokenizer.json"), folder / "tokenizer.json")


class _Weights:
    """Copies tensors, by their names in the safetensors file, into CTranslate2's layers."""

    def __init__(self, file: safe_open) -> None:
        self._file = file

    def fill(self, spec: WhisperSpec) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for name, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            half.position_encodings.encodings = self._get(f"{name}.embed_positions.weight")
            self._norm(half.layer_norm, f"{name}.layer_norm")
            for number, layer in enumerate(half.layer):
                prefix = f"{name}.layers.{number}"
                self._attention(layer.self_attention, f"{prefix}.self_attn", "qkv")
                if name == "decoder":
                    self._attention(layer.attention, f"{prefix}.encoder_attn", "q", "kv")
                self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
                self._linear(layer.ffn.linear_0, f"{prefix}.fc1")
                self._linear(layer.ffn.linear_1, f"{prefix}.fc2")

    def _attention(self, spec: MultiHeadAttentionSpec, name: str, *groups: str) -> None:
        """Each group of the query, key and value projections becomes one product."""
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, groups, strict=False):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group))
        self._linear(spec.linear[-1], f"{name}.out_proj")

    def _linear(self, spec: LayerSpec, *names: str) -> None:
        weights = [self._get(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._get(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def _norm(self, spec: LayerSpec, name: str) -> None:
        spec.gamma, spec.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _get(self, name: str) -> np.ndarray:
        return self._file.get_tensor(f"model.{name}").astype(np.float32)
