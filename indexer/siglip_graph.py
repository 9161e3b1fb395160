"""SigLIP 2's encoder as an ONNX graph, in float32 or with 8-bit products."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

WIDTH, HEADS, LAYERS = 768, 12, 12
MICROSOFT = "com.microsoft"

Peaks = dict[str, np.ndarray]
"""For each layer norm, the largest magnitude that each of its 768 channels reaches."""


def quantise(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """8-bit codes, and each column's scale.

    Without VNNI, x86 adds the products of each two neighbouring rows in 16 bits, and saturates. No such pair of
    codes adds up to more than 128 here, so any input up to 255 fits, and all processors give the same vectors.
    """
    peaks = np.maximum(np.abs(matrix).max(axis=0), np.abs(matrix[::2] + matrix[1::2]).max(axis=0))
    return np.rint(matrix / (peaks / 127)).astype(np.int8), peaks / 127


class Graph:
    """One tower under construction. Values are names; arrays among a node's inputs become constants.

    Given `peaks`, the encoder's products are in 8 bits. A product has one scale for all its input, so a few
    outliers would leave the other values no levels: `normed_linear` and `row_scaled_linear` flatten them first.
    """

    def __init__(self, weights: safe_open, tower: str, peaks: Peaks | None = None) -> None:
        self.weights, self.tower, self.peaks = weights, tower, peaks
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.norms: dict[str, str] = {}  # the values whose peaks an 8-bit graph needs

    def weight(self, name: str) -> np.ndarray:
        return self.weights.get_tensor(f"{self.tower}.{name}")

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A linear layer's (inputs, outputs) matrix, or a norm's gains, and its bias."""
        return self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, x: str, gain: np.ndarray, shift: np.ndarray) -> str:
        return self.node("LayerNormalization", x, gain, shift, epsilon=1e-6)

    def linear(self, x: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        return self.node("Add", self.node("MatMul", x, matrix), bias)

    def eight_bit_product(self, x: str, matrix: np.ndarray, *bias: np.ndarray) -> str:
        codes, scales = quantise(matrix)
        zeros = np.zeros(len(scales), np.int8)
        return self.node("DynamicQuantizeMatMul", x, codes, scales, zeros, *bias, domain=MICROSOFT)

    def normed_linear(self, x: str, norm: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """A norm, then a layer. Outlying channels hand half their range to the matrix, as in SmoothQuant."""
        gain, shift = self.layer(norm)
        if self.peaks is None:
            self.norms[norm] = self.norm(x, gain, shift)
            return self.linear(self.norms[norm], matrix, bias)
        peaks = np.maximum(self.peaks[norm], np.median(self.peaks[norm]) / 20)
        shares = np.sqrt(peaks / np.abs(matrix).max(axis=1))
        return self.eight_bit_product(self.norm(x, gain / shares, shift / shares), matrix * shares[:, None], bias)

    def row_scaled_linear(self, x: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """A layer whose input has outlying tokens. Each row is divided by its peak, and multiplied back after."""
        if self.peaks is None:
            return self.linear(x, matrix, bias)
        peak = self.node("ReduceMax", self.node("Abs", x), np.array([-1]))
        product = self.eight_bit_product(self.node("Div", x, peak), matrix)
        return self.node("Add", self.node("Mul", product, peak), bias)

    def encoder_layer(self, x: str, name: str) -> str:
        matrices, biases = zip(*(self.layer(f"{name}.self_attn.{part}_proj") for part in "qkv"), strict=True)
        packed = self.normed_linear(x, f"{name}.layer_norm1", np.hstack(matrices), np.hstack(biases))
        parts = [self.node("Slice", packed, *np.array([[n * WIDTH], [(n + 1) * WIDTH], [2]])) for n in range(3)]
        attended = self.node("MultiHeadAttention", *parts, num_heads=HEADS, domain=MICROSOFT)
        x = self.node("Add", x, self.row_scaled_linear(attended, *self.layer(f"{name}.self_attn.out_proj")))
        hidden = self.normed_linear(x, f"{name}.layer_norm2", *self.layer(f"{name}.mlp.fc1"))
        hidden = self.node("FastGelu", hidden, domain=MICROSOFT)
        return self.node("Add", x, self.row_scaled_linear(hidden, *self.layer(f"{name}.mlp.fc2")))

    def encoder(self, x: str) -> str:
        x = self.node("Add", x, self.weight("embeddings.position_embedding.weight"))
        for number in range(LAYERS):
            x = self.encoder_layer(x, f"encoder.layers.{number}")
        return x

    def model(self, outputs: list[str]) -> onnx.ModelProto:
        """Its input, `x`, is (1, tokens, 768)."""
        tokens = len(self.weight("embeddings.position_embedding.weight"))
        takes = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, tokens, WIDTH])]
        gives = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, self.tower, takes, gives, self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)
