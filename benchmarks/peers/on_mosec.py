import os

import orjson
from mosec import Server, Worker
from shared import BATCH, answer


class Level(Worker):
    def deserialize(self, data):
        return bytes(data)  # the form reads JSON itself, which is quicker

    def forward(self, data):
        return answer(data) if BATCH > 1 else answer([data])[0]

    def serialize(self, data):
        return orjson.dumps(data)


if __name__ == "__main__":
    server = Server()
    server.append_worker(Level, num=int(os.environ.get("WORKERS", 1)), max_batch_size=BATCH, max_wait_time=1)
    server.run()
