import litserve
from shared import BATCH, PORT, answer


class Level(litserve.LitAPI):
    def predict(self, data):
        return answer(data) if BATCH > 1 else answer([data])[0]


if __name__ == "__main__":
    api = Level(max_batch_size=BATCH, batch_timeout=0.001 if BATCH > 1 else 0)
    server = litserve.LitServer(api, accelerator="cpu", fast_queue=True)
    server.run(host="127.0.0.1", port=PORT, log_level="error", generate_client_file=False)
