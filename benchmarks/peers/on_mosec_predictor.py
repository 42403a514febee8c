"""What a user would build from the two manuals: mosec around the public `Predictor`."""

import os

from mosec import Server, Worker

import weighpoint


class Level(Worker):
    def __init__(self):
        super().__init__()
        self.predictor = weighpoint.Predictor()

    def forward(self, data):
        return self.predictor.predict_many("obesity-level", data)

    def serialize(self, data):
        return data.model_dump_json().encode()


if __name__ == "__main__":
    server = Server()
    server.append_worker(Level, max_batch_size=int(os.environ["BATCH"]), max_wait_time=1)
    server.run()
