import bentoml
from shared import BATCH, answer


@bentoml.service(workers=1, logging={"access": {"enabled": False}}, metrics={"enabled": False})
class Level:
    @bentoml.api(**({"batchable": True, "max_batch_size": BATCH} if BATCH > 1 else {}))
    async def predict(self, forms: list[dict]) -> list[dict]:
        return answer(forms)
