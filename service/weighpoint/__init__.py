"""Obesity level and diet adherence from questionnaires."""

import os

# onnxruntime reports usage to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from weighpoint.errors import InvalidAnswers, NotFound, WeighpointError
from weighpoint.predictor import Predictor
from weighpoint.replies import Rejection, Reply

__all__ = ["InvalidAnswers", "NotFound", "Predictor", "Rejection", "Reply", "WeighpointError"]
__version__ = "0.1.0"
