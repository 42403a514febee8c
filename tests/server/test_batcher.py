import asyncio
import json

from tests.fhir.support import parameters
from tests.support import LEVEL, MAN, as_fhir
from weighpoint import InvalidAnswers, NotFound
from weighpoint.server import create_app
from weighpoint.server.batcher import Batcher, Endpoint
from weighpoint.server.routes import fhir


def outcomes_of(answer, *turns):
    batcher, delivered = Batcher(Endpoint("/", "any", "text/plain", answer), "chosen"), []

    async def submit():
        for bodies in turns:
            for body in bodies:
                batcher.submit(body, delivered.append)
            await asyncio.sleep(0.01)

    asyncio.run(submit())
    return delivered


def test_bodies_that_arrive_together_share_a_run_and_keep_their_order():
    def answer(model, bodies):
        return [(model, body, len(bodies)) for body in bodies]

    assert outcomes_of(answer, [b"a", b"b"], [b"c"]) == [("chosen", b"a", 2), ("chosen", b"b", 2), ("chosen", b"c", 1)]


def test_large_bodies_that_arrive_together_are_run_a_few_at_a_time():
    def answer(_, bodies):
        return [(body[0], len(bodies)) for body in bodies]

    bodies = [bytes([place]) * 40_000 for place in range(5)]
    assert outcomes_of(answer, bodies) == [(0, 2), (1, 2), (2, 2), (3, 2), (4, 1)]


def test_a_run_that_fails_answers_all_its_requests_and_spares_the_next():
    def answer(_, bodies):
        return list(map(int, bodies))

    first, second, third = outcomes_of(answer, [b"1", b"x"], [b"3"])
    assert (type(first), type(second), third) == (ValueError, ValueError, 3)


def test_each_fhir_document_in_a_run_has_its_own_model_and_its_own_fault(monkeypatch):
    def failing_for_knn(model, *rest, assess=fhir.risk_assessment):
        return 1 / 0 if model.card.name == "knn" else assess(model, *rest)

    monkeypatch.setattr(fhir, "risk_assessment", failing_for_knn)
    batcher = create_app().state.service.fast_routes[f"/fhir/{LEVEL}/$assess".encode()]
    named = [parameters(response=as_fhir(MAN), model=model) for model in ("logistic", "knn", "other")]
    documents = [json.dumps(each).encode() for each in (*named, as_fhir(MAN | {"Age": 0}), [], as_fhir(MAN))]
    first, *faults, last = batcher.endpoint.answer(None, documents)
    assert list(map(type, faults)) == [ZeroDivisionError, NotFound, InvalidAnswers, InvalidAnswers]
    assert [each.__traceback__ for each in faults[2:]] == [None, None]  # which would hold the documents
    assert (b"logistic" in first, b"abilstm" in last) == (True, True)
