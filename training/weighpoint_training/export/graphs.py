"""Small edits to an ONNX graph."""

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import numpy_helper


def constant(graph: onnx.GraphProto, value: ArrayLike) -> str:
    name = f"constant/{len(graph.initializer)}"
    graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
    return name


def rename(graph: onnx.GraphProto, old: str, new: str) -> None:
    """In the nodes alone, which frees an input's or output's name for a new node."""
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [new if name == old else name for name in names]


def replace_nodes(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    graph.ClearField("node")
    graph.node.extend(nodes)


def tidy(graph: onnx.GraphProto) -> None:
    """Keep what the outputs need, under plain names: the converters' own differ from run to run."""
    if any(attribute.HasField("g") for node in graph.node for attribute in node.attribute):
        return  # a subgraph refers to outer names
    needed, nodes = {output.name for output in graph.output}, list[onnx.NodeProto]()
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.insert(0, node)
    replace_nodes(graph, nodes)
    graph.ClearField("value_info")
    weights = {weight.name: weight for weight in graph.initializer}
    graph.ClearField("initializer")
    names = {name: name for name in ("", *(value.name for value in (*graph.input, *graph.output)))}
    for node in graph.node:
        node.name = ""
        for used in (node.input, node.output):
            for name in used:
                if name not in names:
                    names[name] = f"t{len(names)}"
                    if name in weights:
                        graph.initializer.append(
                            numpy_helper.from_array(numpy_helper.to_array(weights[name]), names[name])
                        )
            used[:] = [names[name] for name in used]
    for value in (*graph.input, *graph.output):
        value.type.tensor_type.shape.dim[0].dim_param = "rows"
