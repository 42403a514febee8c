"""The HTTP door. A request passes `protocol`, then `gateway`, then the FastAPI app of `app`."""
