"""A recalibration, added to the end of a graph."""

import numpy as np
import onnx
from onnx import helper

from weighpoint.forms.features import Matrix
from weighpoint_training.export.graphs import constant, rename
from weighpoint_training.models.recalibration import FLOOR, Recalibration


def add_recalibration(graph: onnx.GraphProto, line: Recalibration, is_event: Matrix) -> None:
    """As `line.probabilities`. For two labels, that is softmax(slope * log p + [0, intercept])."""

    def add(operator: str, *inputs: str) -> str:
        output = f"recalibration/{len(graph.node)}"  # unlike any name from an earlier recalibration
        graph.node.append(helper.make_node(operator, inputs, [output]))
        return output

    def number(value: object) -> str:
        return constant(graph, np.array(value, "f"))

    def on_the_line(sides: str) -> str:
        sloped = add("Mul", add("Log", sides), number(line.slope))
        return add("Softmax", add("Add", sloped, number([0, line.intercept])))

    raw, side_of_label = f"uncorrected/{len(graph.node)}", np.eye(2)[is_event]
    rename(graph, "probabilities", raw)
    bounded = add("Clip", raw, number(FLOOR), number(1 - FLOOR))
    if len(is_event) == 2:
        corrected = on_the_line(bounded)
    else:
        sides = add("MatMul", bounded, number(side_of_label))
        corrected = add("Mul", bounded, add("MatMul", add("Div", on_the_line(sides), sides), number(side_of_label.T)))
    rename(graph, corrected, "probabilities")
