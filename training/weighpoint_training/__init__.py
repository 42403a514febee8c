"""Offline training: data sets, models, ONNX export, evaluation and the studies."""

import os

import weighpoint  # noqa: F401 - first, since it silences onnxruntime's telemetry

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # its sums depend on the processor
