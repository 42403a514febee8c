"""Obesity level and diet adherence from questionnaires."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from weighpoint.errors import InvalidAnswers, NotFound, WeighpointError

__all__ = ["InvalidAnswers", "NotFound", "Predictor", "Rejection", "Reply", "WeighpointError"]
__version__ = "0.1.1"

# onnxruntime reports usage to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from weighpoint.predictor import Predictor
    from weighpoint.replies import Rejection, Reply
else:

    def __getattr__(name: str) -> object:
        """These load Pydantic's model classes, which `weighpoint score` starts sooner without."""
        if name not in __all__:
            raise AttributeError(f"module 'weighpoint' has no attribute {name!r}")
        return getattr(import_module("weighpoint.predictor" if name == "Predictor" else "weighpoint.replies"), name)
