import asyncio

import orjson
from mlserver import MLModel, MLServer, ModelSettings, Settings
from mlserver.types import InferenceResponse, ResponseOutput
from shared import BATCH, PORT, answer


class Level(MLModel):
    async def predict(self, payload):
        replies = [orjson.dumps(reply).decode() for reply in answer(map(str.encode, payload.inputs[0].data))]
        output = ResponseOutput(name="reply", shape=[len(replies)], datatype="BYTES", data=replies)
        return InferenceResponse(model_name=self.name, outputs=[output])


async def main():
    batching = {"max_batch_size": BATCH, "max_batch_time": 0.001} if BATCH > 1 else {}
    settings = Settings(
        host="127.0.0.1",
        http_port=PORT,
        grpc_port=0,
        parallel_workers=0,
        debug=False,
        metrics_endpoint=None,
        gzip_enabled=False,
    )
    await MLServer(settings).start([ModelSettings(name="level", implementation=Level, **batching)])


if __name__ == "__main__":
    import uvloop

    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    asyncio.run(main())
