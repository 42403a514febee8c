"""The terms that `WithMeals` adds to its network's log odds, as ONNX nodes."""

import numpy as np
import onnx
from onnx.helper import make_node

from weighpoint_training.export.graphs import constant, rename, replace_nodes
from weighpoint_training.models.meals import ABOUT_MEALS, MEALS, WithMeals


def add_meals(model: onnx.ModelProto, meals: WithMeals) -> onnx.ModelProto:
    """The result is softmax(slope * log p + [0, terms + intercept])."""
    graph = model.graph

    def floats(values: object) -> str:
        return constant(graph, np.array(values, np.float32))

    rename(graph, "features", "hidden")
    rename(graph, "probabilities", "without_meals")
    replace_nodes(
        graph,
        [
            make_node("Add", ["features", floats(np.where(ABOUT_MEALS, np.nan, 0))], ["hidden"]),
            *graph.node,
            make_node("IsNaN", ["features"], ["unknown"]),
            make_node("Where", ["unknown", floats(meals.unanswered), "features"], ["filled"]),
            make_node("MatMul", ["filled", floats(meals.weights)], ["unbounded"]),
            make_node("Max", ["unbounded", floats(meals.bounds[0])], ["raised"]),
            make_node("Min", ["raised", floats(meals.bounds[1])], ["terms"]),
            make_node("Log", ["without_meals"], ["logs"]),
            make_node("Gemm", ["terms", floats([[0, 1]] * len(MEALS)), "logs"], ["summed"], beta=float(meals.slope)),
            make_node("Add", ["summed", floats([0, meals.intercept])], ["levelled"]),
            make_node("Softmax", ["levelled"], ["probabilities"]),
        ],
    )
    return model
