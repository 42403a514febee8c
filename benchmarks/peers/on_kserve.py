"""KServe batches in a Kubernetes sidecar, not in its Python server."""

import kserve
from shared import PORT, answer


class Level(kserve.Model):
    async def predict(self, payload, headers=None):
        return {"predictions": answer(payload["instances"])}


if __name__ == "__main__":
    import logging

    model = Level("level")
    model.ready = True
    server = kserve.ModelServer(http_port=PORT, enable_grpc=False, enable_latency_logging=False)
    logging.disable(logging.INFO)
    server.start([model])
