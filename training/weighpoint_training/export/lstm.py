"""Making tf2onnx's LSTM graphs quick. Neither edit changes the function, as export then checks."""

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import make_node

from weighpoint_training.export.graphs import constant, rename, replace_nodes

VECTOR_WIDTH = 16
GATES = 4


def strip_glue(graph: onnx.GraphProto) -> None:
    """Drop the nodes that make zero states and that split and join the two directions."""
    makers = {output: node for node in graph.node for output in node.output}

    def source(name: str, *kinds: str) -> str | None:
        """What comes before this chain of nodes, read backwards."""
        for kind in kinds:
            if name not in makers or makers[name].op_type != kind:
                return None
            name = makers[name].input[0]
        return name

    nodes = []
    for node in graph.node:
        states = source(node.output[0], "Concat", "Squeeze", "Slice")
        if states and source(states, "LSTM"):
            nodes.append(make_node("Transpose", [states], [f"{states}/by_row"], perm=[0, 2, 1, 3]))
            nodes.append(make_node("Reshape", [f"{states}/by_row", constant(graph, [0, 0, -1])], node.output))
            continue
        if node.op_type == "LSTM":
            del node.input[4:]  # the initial states: zero, as is the default
            del node.output[1:]
        nodes.append(node)
    replace_nodes(graph, nodes)


def pack_rows(graph: onnx.GraphProto, units: int) -> None:
    """Run several rows side by side, as one wider LSTM with block-diagonal weights.

    onnxruntime's LSTM has a fixed cost for each row and step, so a few units take it almost as long as 16.
    """
    pack = VECTOR_WIDTH // units
    if pack < 2 or not any(node.op_type == "LSTM" for node in graph.node):
        return
    weights = {each.name: numpy_helper.to_array(each) for each in graph.initializer}

    def side_by_side(name: str) -> str:
        directions, _, inputs = weights[name].shape
        blocks = np.kron(np.eye(pack, dtype="f"), weights[name].reshape(directions, GATES, units, inputs))
        return constant(graph, blocks.reshape(directions, -1, pack * inputs))

    rename(graph, "features", "padded")
    for output in graph.output:
        rename(graph, output.name, f"{output.name}/padded")
    zero = constant(graph, [0])
    nodes = [
        make_node("Shape", ["features"], ["rows"], end=1),
        make_node("Neg", ["rows"], ["minus_rows"]),
        make_node("Mod", ["minus_rows", constant(graph, [pack])], ["spare"]),
        make_node("Concat", [constant(graph, [0, 0]), "spare", zero], ["pads"], axis=0),
        make_node("Pad", ["features", "pads"], ["padded"]),
    ]
    for node in graph.node:
        if node.op_type != "LSTM":
            nodes.append(node)
            continue
        (steps, forward, recurrent, biases), [states] = node.input, node.output
        repeated = np.tile(weights[biases].reshape(-1, 2 * GATES, units), pack).reshape(len(weights[biases]), -1)
        node.input[:] = [f"{states}/in", side_by_side(forward), side_by_side(recurrent), constant(graph, repeated)]
        node.output[:] = [f"{states}/out"]
        next(each for each in node.attribute if each.name == "hidden_size").i = pack * units
        nodes += [
            make_node("Reshape", [steps, constant(graph, [0, -1, pack * weights[forward].shape[2]])], node.input[:1]),
            node,
            make_node("Reshape", [*node.output, constant(graph, [0, 0, -1, units])], [states]),
        ]
    nodes += [make_node("Slice", [f"{each.name}/padded", zero, "rows"], [each.name]) for each in graph.output]
    replace_nodes(graph, nodes)
