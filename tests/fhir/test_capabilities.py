import re

import httpx
import pytest

from tests.fhir.support import assess, post
from tests.server.support import nginx
from tests.support import LEVEL, MAN, ROOT, as_fhir, free_port
from weighpoint.tasks import TASKS


def found(server, kind, **query):
    searchset = server.http.get(f"/fhir/{kind}", params=query).json()
    assert searchset["total"] == len(searchset.get("entry", ()))
    for entry in searchset.get("entry", ()):
        assert server.http.get(entry["fullUrl"]).json() == entry["resource"]
    return [entry["resource"]["id"] for entry in searchset.get("entry", ())]


def test_the_statement_leads_to_the_operation_and_the_questionnaires(server):
    [operation] = server.http.get("/fhir/metadata").json()["rest"][0]["resource"][0]["operation"]
    assert found(server, "OperationDefinition", url=operation["definition"]) == [operation["name"]]
    assert found(server, "Questionnaire") == list(TASKS)
    assert found(server, "Questionnaire", url=f"urn:weighpoint:questionnaire:{LEVEL}") == [LEVEL]
    assert found(server, "Questionnaire", _id=f"{LEVEL},other") == [LEVEL]
    assert found(server, "Questionnaire", url="urn:other") == []


@pytest.mark.parametrize("path", ["metadata", "Questionnaire", f"Questionnaire/{LEVEL}", "OperationDefinition/assess"])
def test_json_is_the_only_format(server, path):
    for name in ("json", "application/json", "application/fhir+json"):
        response = server.http.get(f"/fhir/{path}?_format={name}&_pretty=true")
        assert (response.status_code, response.headers["content-type"]) == (200, "application/fhir+json")
    refused = server.http.get(f"/fhir/{path}?_format=xml")
    assert (refused.status_code, refused.json()["issue"][0]["code"]) == (406, "not-supported")


def test_assess_takes_a_format_but_no_misspelt_query(server):
    assert assess(server, as_fhir(MAN), _format="json", _pretty="true") == assess(server, as_fhir(MAN))
    assert post(server, as_fhir(MAN), _format="xml").status_code == 406
    assert post(server, as_fhir(MAN), modle="knn").status_code == 422


@pytest.mark.parametrize("path", ["Questionnaire/x", f"Questionnaire/{LEVEL}?model=x", "Patient/7"])
def test_what_is_not_there_is_an_operation_outcome(server, path):
    assert server.http.get(f"/fhir/{path}").json()["issue"][0]["code"] == "not-found"


def test_behind_our_nginx_a_search_links_to_the_address_that_the_client_used(server, tmp_path):
    site = re.sub(r":800\d", f":{server.port}", (ROOT / "deploy/nginx.conf").read_text())
    with nginx(tmp_path, site.replace(":8080", f":{(port := free_port())}")):
        searchset = httpx.get(address := f"http://127.0.0.1:{port}/fhir/OperationDefinition", trust_env=False).json()
    assert (searchset["link"][0]["url"], searchset["entry"][0]["fullUrl"]) == (address, f"{address}/assess")
    over_tls = server.http.get("/fhir/OperationDefinition", headers={"X-Forwarded-Proto": "https"})
    assert over_tls.json()["link"][0]["url"].startswith("https://")
