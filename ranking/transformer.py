"""An 8-bit ONNX network from the published weights of a BERT or MPNet sentence encoder, with no need for torch.

A few tokens have activations hundreds of times the usual size. With one scale for a whole text, as in the usual
conversion, they leave the others almost no bits. So each token has its own, which also frees a text from its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, np.ndarray]

# The names, within a layer's attention, of its query, key, value, output and normalisation.
ATTENTION_PARTS = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
# Processors that lack VNNI add two products in 16 bits, which only 7-bit weights cannot overflow.
WEIGHT_LEVELS = 63
GELU_FLOOR = -0.17
CONTRIB = "com.microsoft"


def build_network(config: Mapping[str, Any], weights: Weights, max_tokens: int) -> bytes:
    """From `input_ids`, (texts, tokens) with no padding, to a vector for each token."""
    if config["model_type"] not in ATTENTION_PARTS or config["hidden_act"] != "gelu":
        raise ValueError("It is neither a BERT nor an MPNet model.")
    graph = _Graph(weights, config["layer_norm_eps"])
    length = graph.add("Shape", "input_ids", start=1)
    positions, extra = weights["embeddings.position_embeddings.weight"], []
    if config["model_type"] == "mpnet":
        positions = positions[config["pad_token_id"] + 1 :]
        table = weights["encoder.relative_attention_bias.weight"][_distance_buckets(max_tokens)]
        ends = graph.add("Concat", length, length, axis=0)
        extra = ["", "", graph.add("Slice", table.transpose(2, 0, 1)[None], np.array([0, 0]), ends, np.array([2, 3]))]
    else:
        positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    words = graph.add("Gather", weights["embeddings.word_embeddings.weight"].astype(np.float16), "input_ids")
    places = graph.add("Slice", positions[:max_tokens], np.array([0]), length)
    state = graph.normalise(graph.add("Cast", words, to=TensorProto.FLOAT), places, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}."
        *projections, output, norm = (f"{layer}attention.{part}" for part in ATTENTION_PARTS[config["model_type"]])
        inputs = graph.dense(state, *projections) + extra
        attended = graph.add("MultiHeadAttention", *inputs, num_heads=config["num_attention_heads"], domain=CONTRIB)
        state = graph.normalise(graph.dense(attended, output)[0], state, norm)
        wide = graph.add("Gelu", *graph.dense(state, f"{layer}intermediate.dense"), domain=CONTRIB)
        state = graph.normalise(graph.dense_after_gelu(wide, f"{layer}output.dense"), state, f"{layer}output.LayerNorm")
    return graph.serialise(state)


class _Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are arrays, or the names that earlier calls returned."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def normalise(self, value: str, residual: str, name: str) -> str:
        parameters = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.add("SkipLayerNormalization", value, residual, *parameters, epsilon=self.epsilon, domain=CONTRIB)

    def dense(self, value: str, *names: str) -> list[str]:
        peak = self.add("ReduceMax", self.add("Abs", value), axes=[2])
        return self._products(value, peak, names, levels=127, zero=128, floor=0.0)

    def dense_after_gelu(self, value: str, name: str) -> str:
        """GELU is hardly ever negative, so its values can have twice the levels."""
        raised = self.add("Sub", value, np.float32(GELU_FLOOR))
        peak = self.add("ReduceMax", raised, axes=[2])
        return self._products(raised, peak, (name,), levels=255, zero=0, floor=GELU_FLOOR)[0]

    def serialise(self, output: str) -> bytes:
        inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()

    def _products(
        self, value: str, peak: str, names: tuple[str, ...], levels: int, zero: int, floor: float
    ) -> list[str]:
        step, offset = np.float32(1 / levels), np.uint8(zero)
        rounded = self.add("QuantizeLinear", self.add("Div", value, peak), step, offset)
        outputs = []
        for name in names:
            matrix = self.weights[f"{name}.weight"]
            scales = np.abs(matrix).max(axis=1) / WEIGHT_LEVELS
            integers = np.rint(matrix / scales[:, None]).astype(np.int8)
            product = self.add("MatMulIntegerToFloat", rounded, integers.T, step, scales, offset, domain=CONTRIB)
            bias = self.weights[f"{name}.bias"] + floor * scales * integers.sum(axis=1, dtype=np.float32)
            outputs.append(self.add("Add", self.add("Mul", product, peak), bias))
        return outputs

    def _constant(self, array: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name


def _distance_buckets(size: int) -> np.ndarray:
    """MPNet's 16 buckets on each side of a token: one for each distance under 8, then two for each doubling."""
    offsets = np.arange(size) - np.arange(size)[:, None]
    distances = np.abs(offsets)
    far = 8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(int)
    return 16 * (offsets > 0) + np.minimum(distances, np.minimum(far, 15))
