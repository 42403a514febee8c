"""Estimators as ONNX graphs from `features` to `probabilities`, proved to agree with their source."""

import numpy as np
import onnx
from onnx import helper, numpy_helper
from skl2onnx import to_onnx, update_registered_converter
from skl2onnx.operator_converters.scaler_op import convert_sklearn_scaler
from skl2onnx.shape_calculators.scaler import calculate_sklearn_scaler_output_shapes
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from weighpoint.errors import WeighpointError
from weighpoint.model import Graph, Matrix
from weighpoint_training.models.calibrated import FLOOR, Calibrated
from weighpoint_training.models.catalogue import Estimator, ImportanceScaler
from weighpoint_training.models.masked import Masked

OPSET = 18
TOLERANCE = 1e-4

update_registered_converter(
    ImportanceScaler,
    "ImportanceScaler",
    calculate_sklearn_scaler_output_shapes,
    convert_sklearn_scaler,
    options={"div": ["std", "div", "div_cast"]},
)


class ExportError(WeighpointError):
    pass


def export(estimator: Estimator, unseen: Matrix) -> bytes:
    model = _convert(estimator, unseen.shape[1])
    _tidy(model.graph)
    exported: bytes = model.SerializeToString()
    graph = Graph(exported)
    for output in graph.outputs:
        source = estimator.outputs(unseen)[output] if output == "attention" else estimator.predict_proba(unseen)
        if not (gap := np.abs(graph.run(unseen, output) - source).max()) <= TOLERANCE:
            raise ExportError(f"The ONNX graph's {output} differ from the source model's by {gap:.2g}.")
    return exported


def _convert(estimator: Estimator, width: int) -> onnx.ModelProto:
    if isinstance(estimator, Masked):
        return _convert(estimator.estimator_, width)
    if isinstance(estimator, Calibrated):
        return _calibrate(_convert(estimator.estimator_, width), estimator.slope_, estimator.intercept_)
    return _from_keras(estimator, width) if hasattr(estimator, "model_") else _from_sklearn(estimator, width)


def _from_sklearn(estimator: Estimator, width: int) -> onnx.ModelProto:
    steps = estimator.steps if isinstance(estimator, Pipeline) else [("classifier", estimator)]
    pipeline = Pipeline([step for step in steps if not hasattr(step[1], "fit_resample")])
    neighbours = isinstance(pipeline[-1], KNeighborsClassifier)
    # onnxruntime's CDist is far quicker than the default Scan, but loses small distances in float32.
    options = {id(pipeline[-1]): {"zipmap": False} | ({"optim": "cdist"} if neighbours else {})}
    example = np.zeros((1, width), np.float64 if neighbours else np.float32)
    model: onnx.ModelProto = to_onnx(pipeline, example, name="pipeline", options=options, target_opset=OPSET)
    del model.graph.output[0]  # the label: the service takes the most probable itself
    source = model.graph.input[0]
    model.graph.node.insert(
        0, helper.make_node("Cast", ["features"], [source.name], to=source.type.tensor_type.elem_type)
    )
    source.name, source.type.tensor_type.elem_type = "features", onnx.TensorProto.FLOAT
    return model


def _calibrate(model: onnx.ModelProto, slope: float, intercept: float) -> onnx.ModelProto:
    """For two labels, Platt scaling is softmax(slope * log p + [0, intercept])."""
    graph = model.graph
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = ["raw" if name == "probabilities" else name for name in names]
    constants = {"floor": FLOOR, "ceiling": 1 - FLOOR, "slope": slope, "shift": [0, intercept]}
    graph.initializer.extend(numpy_helper.from_array(np.array(value, "f"), name) for name, value in constants.items())
    graph.node.extend(
        [
            helper.make_node("Clip", ["raw", "floor", "ceiling"], ["bounded"]),
            helper.make_node("Log", ["bounded"], ["logs"]),
            helper.make_node("Mul", ["logs", "slope"], ["sloped"]),
            helper.make_node("Add", ["sloped", "shift"], ["shifted"]),
            helper.make_node("Softmax", ["shifted"], ["probabilities"]),
        ]
    )
    next(each for each in model.opset_import if not each.domain).version = OPSET
    return model


def _from_keras(network: Estimator, width: int) -> onnx.ModelProto:
    import tensorflow as tf
    import tf2onnx

    signature = [tf.TensorSpec((None, width), tf.float32, name="features")]
    forward = tf.function(lambda features: network.model_(features, training=False))
    model: onnx.ModelProto = tf2onnx.convert.from_function(forward, signature, opset=OPSET)[0]
    if "lstm" in network.architecture and any(node.op_type == "Loop" for node in model.graph.node):
        raise ExportError("tf2onnx made a slow Loop of an LSTM, not a fused node.")
    _streamline_lstms(model.graph)
    return model


def _streamline_lstms(graph: onnx.GraphProto) -> None:
    """Drop the glue that tf2onnx puts around each LSTM, which is a third of the cost of one row."""
    makers = {output: node for node in graph.node for output in node.output}

    def source(name: str, *kinds: str) -> str | None:
        """What comes before this chain of nodes, read backwards."""
        for kind in kinds:
            if name not in makers or makers[name].op_type != kind:
                return None
            name = makers[name].input[0]
        return name

    graph.initializer.append(numpy_helper.from_array(np.array([0, 0, -1]), "both_directions"))
    nodes = []
    for node in graph.node:
        states = source(node.output[0], "Concat", "Squeeze", "Slice")
        if states and source(states, "LSTM"):
            nodes.append(helper.make_node("Transpose", [states], [f"{states}/by_row"], perm=[0, 2, 1, 3]))
            nodes.append(helper.make_node("Reshape", [f"{states}/by_row", "both_directions"], node.output))
            continue
        if node.op_type == "LSTM":
            del node.input[4:]  # the initial states: zero, as is the default
            del node.output[1:]
        nodes.append(node)
    _replace(graph, nodes)


def _replace(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    graph.ClearField("node")
    graph.node.extend(nodes)


def _tidy(graph: onnx.GraphProto) -> None:
    """Keep what the outputs need, under plain names: the converters' own differ from run to run."""
    if any(attribute.HasField("g") for node in graph.node for attribute in node.attribute):
        return  # a subgraph refers to outer names
    needed, nodes = {output.name for output in graph.output}, list[onnx.NodeProto]()
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.insert(0, node)
    _replace(graph, nodes)
    graph.ClearField("value_info")
    weights = {weight.name: weight for weight in graph.initializer}
    graph.ClearField("initializer")
    names = {name: name for name in ("", "features", "probabilities", "attention")}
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
