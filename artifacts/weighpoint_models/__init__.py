"""The bundled models: `<task>/<model>/{model.onnx, card.json}`."""
