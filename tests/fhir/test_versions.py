import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fhir.support import (
    HEIGHT,
    PATIENT,
    WEIGHT,
    assess,
    authored,
    bundle,
    failing,
    fields,
    form_of,
    observation,
    refusal,
)
from weighpoint.errors import InvalidAnswers

KINDS = ["collection", "history", "searchset", "transaction", "batch-response"]
EARLIER = observation("29463-7", 88, "kg", "2026-01-10")


def version(kilograms, status="final", **meta):
    return observation("29463-7", kilograms, "kg", id="w", status=status, meta=meta)


def deletion(url="Observation/w", **response):
    return {"request": {"method": "DELETE", "url": url}, "response": {"status": "204", **response}}


def weight(*entries, kind="collection"):
    return form_of(PATIENT, HEIGHT, EARLIER, *entries, kind=kind).weight


def test_a_retracted_weight_is_not_used(server, public_data):
    assert fields(assess(server, failing(public_data, "retracted-weight")))["prediction"] == ["Normal_Weight"]


@given(st.sampled_from(KINDS), st.permutations([(1, 95), (9, 94), (10, 93)]))
def test_only_the_latest_version_counts_in_any_type_of_bundle(kind, numbered):
    versions = [version(kg, versionId=str(number)) for number, kg in numbered]
    assert weight(*versions, kind=kind) == 93
    assert weight(*versions, version(93, "entered-in-error", versionId="11"), kind=kind) == 88
    assert weight(*versions, version(93, "cancelled", versionId="11"), kind=kind) == 88
    assert weight(*versions, version(96, "entered-in-error", versionId="2"), kind=kind) == 93


def test_the_time_of_an_update_outranks_a_versions_id():
    """R4, resource.html: "There is no fixed order for version ids"."""
    old = version(95, versionId="8", lastUpdated="2026-03-02T12:00:00+05:00")
    new = version(93, versionId="3", lastUpdated="2026-03-02T08:00:00Z")
    assert weight(old, new) == weight(new, old) == 93


def test_a_history_has_its_oldest_versions_last():
    """R4, http.html: "sorted with oldest versions last, and including deleted resources"."""
    first, second = version(95, versionId="b"), version(93, versionId="a")
    assert weight(second, first, kind="history") == 93
    assert weight(deletion(), second, first, kind="history") == 88
    assert weight(second, deletion(), first, kind="history") == 93


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "deleted",
    [
        deletion(),
        deletion("Observation/w/_history/2", etag='W/"2"'),
        deletion("https://a.example/fhir/Observation/w", lastModified="2026-03-03T00:00:00Z"),
        {"resource": version(95, versionId="2"), **deletion()},
    ],
)
def test_a_deleted_weight_is_not_used(kind, deleted):
    assert weight(deleted, version(95, versionId="1", lastUpdated="2026-03-02T00:00:00Z"), kind=kind) == 88


def test_a_weight_that_was_restored_is_used():
    assert weight(deletion(etag='W/"2"'), version(93, versionId="3")) == 93


def test_versions_in_no_known_order_are_refused_unless_one_withdraws_the_weight():
    with pytest.raises(InvalidAnswers, match="tells which is the latest"):
        weight(version(95, versionId="b"), version(93, versionId="a"))
    assert weight(version(95, versionId="b"), version(95, "entered-in-error", versionId="a")) == 88


def test_a_patient_and_a_response_have_versions_too():
    old, new = ({"meta": {"versionId": number}} for number in "12")
    patients = PATIENT | new, PATIENT | {"birthDate": "1991-04-09"} | old
    responses = (authored("2026-03-02", Weight=kg) | {"id": "r"} | meta for kg, meta in [(80, old), (90, new)])
    form = form_of(*patients, HEIGHT, *responses)
    assert (form.age, form.weight) == (44, 90)


def test_one_id_on_two_servers_is_not_two_versions(server):
    patients = (
        {"fullUrl": f"https://{number}.example/Patient/7", "resource": PATIENT | {"meta": {"versionId": number}}}
        for number in "12"
    )
    assert "one patient" in refusal(server, bundle(*patients, HEIGHT, WEIGHT))
