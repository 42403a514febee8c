"""An ONNX graph from `features` to `probabilities`, and perhaps to other named outputs."""

import os

import numpy as np

from weighpoint.forms.features import Matrix

# onnxruntime reports usage to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

ROWS_PER_RUN = 512  # onnxruntime keeps the memory of its largest run for ever


class Graph:
    def __init__(self, onnx: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # The default counts the host's cores, not the container's. More cores are for more workers.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # failures are raised; its own log would break ours
        self._session = onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
        self.outputs = [output.name for output in self._session.get_outputs()]

    def run(self, features: Matrix, output: str = "probabilities") -> Matrix:
        return self.run_for([output], features)[output]

    def run_for(self, outputs: list[str], features: Matrix) -> dict[str, Matrix]:
        if len(features) > ROWS_PER_RUN:
            starts = range(0, len(features), ROWS_PER_RUN)
            parts = [self.run_for(outputs, features[at : at + ROWS_PER_RUN]) for at in starts]
            return {name: np.concatenate([part[name] for part in parts]) for name in outputs}
        return dict(zip(outputs, self._session.run(outputs, {"features": features}), strict=True))
