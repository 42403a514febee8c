"""Large records."""

import json
from concurrent.futures import ThreadPoolExecutor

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
    codes,
    observation,
    other_resources,
    parameters,
    post,
    refusal,
)
from tests.support import ANYTHING, LEVEL, MAN, Server, as_fhir
from weighpoint.fhir.skim import skim
from weighpoint.fhir.steps import at_once

ASSESS = f"/fhir/{LEVEL}/$assess"
FEW = PATIENT, HEIGHT, WEIGHT


def skimmed(document):
    return at_once(skim(document)), len([*skim(document)])


def everything(others):
    entries = [{"fullUrl": f"urn:uuid:{place}", "resource": each} for place, each in enumerate([*others, *FEW])]
    return bundle(*(each | {"search": {"mode": "match"}} for each in entries), kind="searchset")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_record_of_4_mb_gives_the_assessment_of_its_few_that_matter(server, indent):
    document = json.dumps(everything(other_resources(8000)), indent=indent)
    assert len(document) > 4e6
    assert server.http.post(ASSESS, content=document).json() == assess(server, bundle(*FEW))


def test_ten_times_the_record_is_ten_times_the_steps_and_none_of_the_rest_is_kept():
    for count in (100, 1000):
        remainder, steps = skimmed(json.dumps(everything(other_resources(count))).encode())
        assert steps == count + len(FEW) + 1
        assert [each["resource"] for each in json.loads(remainder)["entry"]] == [None] * count + [*FEW]


def test_a_large_record_may_be_nested_and_chunked(server):
    searches = bundle(bundle(*other_resources(200)), bundle(*FEW), kind="batch-response")
    body = parameters(data=searches, response=authored("2026-03-02"), model="knn")
    expected = assess(server, parameters(data=bundle(*FEW), response=authored("2026-03-02")), model="knn")
    assert server.http.post(ASSESS, content=iter([b"\xef\xbb\xbf", json.dumps(body).encode()])).json() == expected


def test_a_later_version_counts_though_it_is_no_longer_a_weight(server):
    was = observation("29463-7", 70, "kg", "2026-04-01", id="x", meta={"versionId": "1"})
    now = observation("8867-4", 70, "/min", "2026-04-01", id="x", meta={"versionId": "2"})
    for others in ([], other_resources(200)):
        assert assess(server, bundle(now, *others, was, *FEW)) == assess(server, bundle(*FEW))


@given(ANYTHING, st.sampled_from(['"resource": {"resourceType": "Claim"}', "\\", 'é", "resource":{']), st.booleans())
def test_nothing_but_an_unread_resource_is_touched(value, text, ascii_only):
    patient = PATIENT | {"text": text, text: [value]}
    claim = {"resourceType": "Claim", "text": text, "value": [value]}
    remainder, _ = skimmed(json.dumps(bundle(claim, patient, claim), ensure_ascii=ascii_only).encode())
    nothing = {"resource": None}
    assert remainder == json.dumps(bundle(nothing, patient, nothing), ensure_ascii=ascii_only).encode()


def test_a_fault_is_found_where_it_is(server):
    others = other_resources(200)
    assert "Bundle.entry.200.resource.active" in refusal(server, bundle(*others, PATIENT | {"active": 1}))
    lines = json.dumps(bundle(*others, *FEW), indent=1).splitlines()
    broken = server.http.post(ASSESS, content="\n".join([*lines[:5000], "?", *lines[5000:]]))
    assert (codes(broken), "line 5001 " in broken.text) == (["invalid_json"], True)


def test_what_is_read_has_the_batchs_bound_on_values(server):
    refused = post(server, bundle(PATIENT | {"name": [[]] * 250_000}))
    assert (refused.status_code, refused.json()["issue"][0]["code"]) == (413, "too-long")


def test_a_long_list_of_faults_is_refused_at_the_first(server):
    assert refusal(server, as_fhir({}) | {"item": [1] * 300_000}).startswith("QuestionnaireResponse.item.0:")


def test_records_of_16_mib_take_bounded_memory_and_let_single_requests_pass():
    document = json.dumps(everything(other_resources(32_000))).encode()
    assert 15 * 2**20 < len(document) < 16 * 2**20
    with Server() as server, ThreadPoolExecutor() as pool:
        sent, passed = [pool.submit(server.http.post, ASSESS, content=document) for _ in range(2)], 0
        while not all(each.done() for each in sent):
            passed += post(server, as_fhir(MAN)).status_code == 200
        assert [each.result().json() for each in sent] == [assess(server, bundle(*FEW))] * 2
        assert passed > 20
        assert server.peak_megabytes < 300
