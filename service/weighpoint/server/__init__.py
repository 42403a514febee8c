"""The HTTP door. A request passes `protocol` and `gateway`, then `express` or the FastAPI app of `app`."""
