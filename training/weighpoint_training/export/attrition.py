"""`Attrition`, added to the end of a graph of diet progress. Its other outputs stay as they are."""

import numpy as np
import onnx
from onnx import helper

from weighpoint_training.export.graphs import constant, rename
from weighpoint_training.models.attrition import SCALES, SHIFTS, SILENCE, Attrition, VaryingLine
from weighpoint_training.models.recalibration import FLOOR


def add_attrition(model: onnx.ModelProto, attrition: Attrition) -> onnx.ModelProto:
    """As `attrition.probabilities`."""
    graph = model.graph

    def add(operator: str, *inputs: str) -> str:
        output = f"attrition/{len(graph.node)}"
        graph.node.append(helper.make_node(operator, inputs, [output]))
        return output

    def number(value: object) -> str:
        return constant(graph, np.array(value, "f"))

    def chances(line: VaryingLine, predictor: str) -> str:
        intercept, log_slope = (
            add("MatMul", ramps, number(each[:, None])) for each in (line.intercept, line.log_slope)
        )
        return add("Sigmoid", add("Add", intercept, add("Mul", add("Exp", log_slope), predictor)))

    before = f"uncorrected/{len(graph.node)}"
    rename(graph, "probabilities", before)
    ramps = add("Clip", add("Gemm", "features", number(SCALES), number(SHIFTS)), number(0), number(1))
    silence = add("MatMul", "features", number(np.eye(len(SCALES))[:, [SILENCE]]))
    staying = chances(attrition.staying, add("Neg", add("Log", add("Add", silence, number(1)))))
    logs = add("Log", add("Clip", before, number(FLOOR), number(1 - FLOOR)))
    losing = chances(attrition.losing, add("MatMul", logs, number([[-1], [1]])))
    rename(graph, add("Gemm", add("Mul", staying, losing), number([[-1, 1]]), number([1, 0])), "probabilities")
    return model
