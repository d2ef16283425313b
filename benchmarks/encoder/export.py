"""Writes the trained layers as an ONNX graph, with 8-bit weights and onnxruntime's fused operators."""

import itertools

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from benchmarks.encoder.network import EPSILON, FIXED_LAYERS, HEADS, WIDTH

_FUSED = "com.microsoft"
_LARGEST_WEIGHT = 63  # with all 8 bits, the sums overflow on processors without VNNI


class Graph:
    _numbers = itertools.count()

    def __init__(self):
        self._nodes, self._constants = [], []

    def add(self, operator, *inputs, **attributes):
        """An input is a value's name, or a constant. Returns the name of the result."""
        names, result = [each if isinstance(each, str) else self._constant(each) for each in inputs], self._name()
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def finished(self, result, inputs=()):
        outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)]
        return helper.make_graph(self._nodes, self._name(), inputs, outputs, self._constants)

    def _constant(self, value):
        self._constants.append(numpy_helper.from_array(_array(value), self._name()))
        return self._constants[-1].name

    def _name(self):
        return f"v{next(self._numbers)}"


def _array(value):
    value = value.detach().numpy() if hasattr(value, "detach") else np.asarray(value)
    return value.astype(np.float32) if value.dtype == np.float64 else value


def fixed_part(network):
    """The model that takes a window through the layers that are not trained."""
    graph = Graph()
    return _model(graph, _layers(graph, _embedded(graph, network), network.layers[:FIXED_LAYERS]))


def whole(network, bar=0.0, scale=1.0):
    """The one output holds the log-odds of the window, times `scale` and less `bar`, and then that of each token."""
    graph = Graph()
    states = _layers(graph, _embedded(graph, network), network.layers)
    return _model(graph, _joined(graph, *_head(graph, states, network.head), bar, scale))


def _model(graph, result):
    embeddings = helper.make_tensor_value_info("embeddings", TensorProto.FLOAT16, ["tokens", WIDTH])
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    model = helper.make_model(graph.finished(result, [embeddings]), opset_imports=operators, ir_version=8)
    return model.SerializeToString()


def _embedded(graph, network):
    states = graph.add("Cast", "embeddings", to=TensorProto.FLOAT)
    positions = graph.add("Slice", network.positions, [0], graph.add("Shape", states, end=1))
    states = graph.add("Unsqueeze", graph.add("Add", states, positions), [0])
    return graph.add("LayerNormalization", states, network.norm.weight, network.norm.bias, epsilon=EPSILON)


def _layers(graph, states, layers):
    for layer in layers:
        projected = _linear(graph, states, layer.attend)
        parts = [graph.add("Slice", projected, [start], [start + WIDTH], [2]) for start in range(0, 3 * WIDTH, WIDTH)]
        attended = graph.add("MultiHeadAttention", *parts, num_heads=HEADS, domain=_FUSED)
        states = _added(graph, states, _linear(graph, attended, layer.merge), layer.first_norm)
        wide = graph.add("Gelu", _linear(graph, states, layer.widen), domain=_FUSED)
        states = _added(graph, states, _linear(graph, wide, layer.narrow), layer.second_norm)
    return states


def _linear(graph, states, linear):
    weights = _array(linear.weight).T
    scales = np.abs(weights).max(0) / _LARGEST_WEIGHT
    rounded = np.round(weights / scales).astype(np.int8)
    return graph.add("DynamicQuantizeMatMul", states, rounded, scales, "", linear.bias, domain=_FUSED)


def _added(graph, states, change, norm):
    return graph.add("SkipLayerNormalization", change, states, norm.weight, norm.bias, epsilon=EPSILON, domain=_FUSED)


def _head(graph, states, head):
    states = graph.add("Squeeze", states, [0])
    tokens, votes = (graph.add("Add", graph.add("MatMul", states, head.weight[n]), head.bias[n]) for n in (0, 1))
    weighted = graph.add("Mul", graph.add("Softmax", tokens), graph.add("Add", tokens, votes))
    return graph.add("ReduceSum", weighted), tokens


def _joined(graph, of_window, of_tokens, bar, scale):
    return graph.add("Concat", graph.add("Sub", graph.add("Mul", of_window, scale), bar), of_tokens, axis=0)
