"""Estimators as ONNX graphs from `features` to `probabilities`, proved to agree with their source."""

import numpy as np
import onnx
from onnx import helper
from skl2onnx import to_onnx, update_registered_converter
from skl2onnx.operator_converters.scaler_op import convert_sklearn_min_max_scaler, convert_sklearn_scaler
from skl2onnx.shape_calculators.scaler import calculate_sklearn_scaler_output_shapes
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from weighpoint.errors import WeighpointError
from weighpoint.forms.features import Matrix
from weighpoint.models.graph import Graph
from weighpoint_training.export.attrition import add_attrition
from weighpoint_training.export.calibration import add_recalibration
from weighpoint_training.export.graphs import tidy
from weighpoint_training.export.lstm import pack_rows, strip_glue
from weighpoint_training.export.meals import add_meals
from weighpoint_training.export.misreport import surround
from weighpoint_training.export.tracing import OPSET, traced
from weighpoint_training.models.attrition import Attrition, WithAttrition
from weighpoint_training.models.base import Estimator, WritesItsGraph
from weighpoint_training.models.calibrated import Calibrated
from weighpoint_training.models.catalogue import ImportanceScaler
from weighpoint_training.models.masked import Masked
from weighpoint_training.models.meals import WithMeals
from weighpoint_training.models.misreport import Misreport
from weighpoint_training.models.recalibration import Recalibration
from weighpoint_training.models.robust import RobustRange

TOLERANCE = 1e-4

for scaler, convert in ((ImportanceScaler, convert_sklearn_scaler), (RobustRange, convert_sklearn_min_max_scaler)):
    update_registered_converter(
        scaler,
        scaler.__name__,
        calculate_sklearn_scaler_output_shapes,
        convert,
        options={"div": ["std", "div", "div_cast"]},
    )


class ExportError(WeighpointError):
    pass


def export(estimator: Estimator, unseen: Matrix) -> bytes:
    model = _convert(estimator, unseen.shape[1])
    tidy(model.graph)
    # The same weights must give the same bytes, since their hash is the model's version.
    model.opset_import.sort(key=lambda opset: opset.domain)
    model.graph.name, model.graph.doc_string = "weighpoint", ""
    exported: bytes = model.SerializeToString()
    graph = Graph(exported)
    for output in graph.outputs:
        source = estimator.predict_proba(unseen) if output == "probabilities" else estimator.outputs(unseen)[output]
        if not (gap := np.abs(graph.run(unseen, output) - source).max()) <= TOLERANCE:
            raise ExportError(f"The ONNX graph's {output} differ from the source model's by {gap:.2g}.")
    return exported


def _convert(estimator: Estimator, width: int) -> onnx.ModelProto:
    if isinstance(estimator, WritesItsGraph):
        return estimator.to_onnx()
    if isinstance(estimator, Masked):
        return _convert(estimator.estimator_, width)
    if isinstance(estimator, Misreport):
        return surround(_convert(estimator.estimator_, width), estimator)
    if isinstance(estimator, WithMeals):
        return add_meals(_convert(estimator.network, width), estimator)
    if isinstance(estimator, WithAttrition):
        return add_attrition(_convert(estimator.projection, width), estimator.attrition)
    if isinstance(estimator, Calibrated):
        return _calibrate(_convert(estimator.estimator_, width), estimator.line_, estimator.classes_)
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


def _calibrate(model: onnx.ModelProto, line: Recalibration, is_event: Matrix) -> onnx.ModelProto:
    add_recalibration(model.graph, line, is_event)
    next(each for each in model.opset_import if not each.domain).version = OPSET
    return model


def corrected(
    exported: bytes, layer: Recalibration | Attrition, is_event: Matrix, rows: Matrix, expected: Matrix
) -> bytes:
    """A graph that was exported earlier, with a layer added that is proved to give these rows what is expected."""
    model = onnx.load_from_string(exported)
    model = add_attrition(model, layer) if isinstance(layer, Attrition) else _calibrate(model, layer, is_event)
    amended: bytes = model.SerializeToString()
    if not (gap := np.abs(Graph(amended).run(rows) - expected).max()) <= TOLERANCE:
        raise ExportError(f"The ONNX graph's probabilities differ from the correction's by {gap:.2g}.")
    return amended


def _from_keras(network: Estimator, width: int) -> onnx.ModelProto:
    model = traced(lambda features, _: network.model_(features, training=False), width)
    if "lstm" in network.architecture and any(node.op_type == "Loop" for node in model.graph.node):
        raise ExportError("tf2onnx made a slow Loop of an LSTM, not a fused node.")
    strip_glue(model.graph)
    pack_rows(model.graph, network.units)
    return model
