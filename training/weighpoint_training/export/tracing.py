"""A function of features as an ONNX graph, by way of TensorFlow."""

from collections.abc import Callable
from typing import Any

import onnx

OPSET = 18


def traced(function: Callable[[Any, Any], dict[str, Any]], width: int) -> onnx.ModelProto:
    """`function` takes the features and the `tensorflow` module, and gives its outputs by name."""
    import tensorflow as tf  # takes seconds
    import tf2onnx

    signature = [tf.TensorSpec((None, width), tf.float32, name="features")]
    forward = tf.function(lambda features: function(features, tf), autograph=False)
    model: onnx.ModelProto = tf2onnx.convert.from_function(forward, signature, opset=OPSET)[0]
    return model
