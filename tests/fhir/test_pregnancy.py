from datetime import timedelta

import pytest

from tests.fhir.support import (
    HEIGHT,
    LOINC,
    PATIENT,
    SNOMED,
    about,
    assess,
    bundle,
    codes,
    errors,
    observation,
    other_resources,
    post,
    refusal,
)
from tests.support import PEOPLE, as_fhir
from weighpoint.fhir.dates import today
from weighpoint.tasks import TASKS

WOMAN = PATIENT | {"gender": "female", "birthDate": "1994-04-09"}
YES, NO, UNKNOWN = "77386006", "60001007", "261665006"


def ago(days):
    return str(today() - timedelta(days))


def status(code, days, system=SNOMED, **more):
    coded = observation(
        "82810-3", 0, "", ago(days), valueCodeableConcept={"coding": [{"system": system, "code": code}]}
    )
    return {name: value for name, value in (coded | more).items() if name != "valueQuantity" and value}


def condition(clinical="active", verification="confirmed", code="72892002", **days):
    """As Synthea writes a pregnancy."""
    return {
        "resourceType": "Condition",
        "id": "pregnancy",
        "clinicalStatus": {"coding": [{"code": clinical}]},
        "verificationStatus": {"coding": [{"code": verification}]},
        "code": {"coding": [{"system": SNOMED, "code": code}]},
        **about("Patient/7"),
        **{name: f"{ago(back)}T09:12:44-05:00" for name, back in days.items()},
    }


def record(*more, weighed=30):
    return bundle(WOMAN, HEIGHT, observation("29463-7", 95, "kg", ago(weighed)), *more)


@pytest.mark.parametrize(
    ("statuses", "weighed"),
    [
        ([status(YES, 60)], 30),
        ([status("LA15173-0", 60, LOINC)], 30),
        ([status(NO, 200), status(YES, 60)], 30),
        ([status(YES, 60), status(UNKNOWN, 40)], 30),
        ([status(YES, 60), status(NO, 60, id="other")], 30),
        ([status(YES, 60, effectiveDateTime=None)], 30),
        ([status(YES, 5)], 500),
        ([status(YES, 600), status(NO, 400)], 500),
        ([condition(onsetDateTime=200)], 30),
        ([condition(onsetDateTime=200), *other_resources(200)], 30),
        ([condition(code=YES, recordedDate=10)], 30),
        ([condition()], 30),
        ([condition("resolved", onsetDateTime=280, abatementDateTime=10)], 30),
    ],
)
def test_a_pregnancy_now_or_at_the_weighing_is_not_covered(server, statuses, weighed):
    refused = post(server, record(*statuses, weighed=weighed))
    assert codes(refused) == ["not_covered"]
    assert errors(refused)[0]["diagnostics"].startswith("pregnant: Pregnancy is not covered")


@pytest.mark.parametrize(
    "statuses",
    [
        [status(NO, 60)],
        [status(UNKNOWN, 60)],
        [status(YES, 200), status(NO, 60)],
        [status(YES, 330)],
        [status(YES, 60, status="entered-in-error")],
        [status(YES, 60, focus=[{"reference": "RelatedPerson/1"}])],
        [status(YES, 200, effectiveDateTime=None, effectivePeriod={"start": ago(200), "end": ago(90)})],
        [condition("resolved", onsetDateTime=280, abatementDateTime=60)],
        [condition("resolved", onsetDateTime=200)],
        [condition(onsetDateTime=330)],
        [condition(onsetDateTime=200), status(NO, 60)],
        [condition(verification="refuted", onsetDateTime=60)],
        [condition(verification="entered-in-error", onsetDateTime=60)],
        [condition(code="44054006", onsetDateTime=60)],
        [
            condition(onsetDateTime=60) | {"meta": {"versionId": "1"}},
            condition(code="44054006") | {"meta": {"versionId": "2"}},
            *other_resources(200),
        ],
    ],
)
def test_a_pregnancy_that_is_over_or_is_not_hers_changes_nothing(server, statuses):
    assert assess(server, record(*statuses)) == assess(server, record())


def test_someone_elses_pregnancy_is_not_taken_for_hers(server):
    assert "one patient" in refusal(server, record(condition() | about("Patient/8")))


def test_every_task_reads_it_and_a_response_has_the_last_word(server):
    for task in TASKS:
        person = {name: answer for name, answer in PEOPLE[task].items() if name != "pregnant"}
        assert "pregnancy status" in refusal(server, record(status(YES, 60), as_fhir(person)), task)
        assess(server, record(status(YES, 60), as_fhir(person | {"pregnant": False})), task)
