import json
import re
import sys

import pytest

from docs import refresh
from tests.support import BIN, MAN, PATIENT, ROOT, Server, environment, program, run
from weighpoint import Caution
from weighpoint.tasks import TASKS, cautions


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_openapi_and_the_docs_tables_are_current(server):
    # The README's reply has a test of its own, since its last digit can differ between processors.
    stale = [path.name for path, text in refresh.current().items() if path.read_text() != text]
    assert set(stale) <= {"README.md"}, "run `make docs`"
    assert server.http.get("/openapi.json").json() == json.loads((ROOT / "openapi.json").read_text())


def test_the_readmes_curl_gives_the_readmes_reply(server):
    [curl] = [block for block in blocks("README.md", "sh") if block.startswith("curl")]
    given = json.loads(run("sh", "-c", curl.replace("8000", str(server.port))).stdout)
    shown = json.loads(blocks("README.md", "json")[0])
    assert given.pop("probabilities") == pytest.approx(shown.pop("probabilities"), abs=3e-6)
    assert given.pop("goal") == pytest.approx(shown.pop("goal"), abs=3e-6)
    assert given == shown


def test_the_api_page_has_a_request_for_each_task(server):
    curls = [curl.replace("8000", str(server.port)) for curl in blocks("docs/api.md", "sh")]
    assert {re.search(r"/predict/(\S+)", curl)[1] for curl in curls} == TASKS.keys()
    assert all("prediction" in json.loads(run("sh", "-c", curl).stdout) for curl in curls)


def test_the_api_page_lists_every_caution():
    listed = re.findall(r"\| `(\w+)` \| `(urgent|advice)` \|", (ROOT / "docs/api.md").read_text())
    assert set(listed) == {(each.code, each.severity) for each in vars(cautions).values() if type(each) is Caution}


def test_the_integration_guides_examples_print_what_they_say():
    runners = {
        "sh": ["sh", "-c"],
        "python": [sys.executable, "-c"],
        "js": [program("node"), "--input-type=module", "-e"],
    }
    examples = [
        (runner, code) for language, runner in runners.items() for code in blocks("docs/integration.md", language)
    ]
    assert len(examples) == 7
    with Server(api_keys="k") as server:
        for runner, code in examples:
            finished = run(*runner, code, env=environment(url=server.url, key="k"))
            assert re.search(r"(?:#|//) prints (.*)", code)[1] in finished.stdout, finished.stderr


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_a_generated_client_calls_both_predictions(server, tmp_path):
    options = [
        "--path",
        ROOT / "openapi.json",
        "--meta",
        "none",
        "--output-path",
        tmp_path / "client",
        "--fail-on-warning",
    ]
    generated = run("openapi-python-client", "generate", *options, env={"PATH": str(BIN)})
    assert generated.returncode == 0, generated.stdout + generated.stderr
    code = f"""
from client import Client, models
from client.api.predict import predict_diet_adherence, predict_obesity_level
client = Client({server.url!r})
print(predict_obesity_level.sync(client=client, body=models.ObesityLevelForm.from_dict({MAN})).prediction)
patient = models.DietAdherenceForm.from_dict({PATIENT})
print(predict_diet_adherence.sync(client=client, body=patient, explain=True).prediction)
"""
    finished = run("python", "-c", code, cwd=tmp_path)
    assert finished.stdout.split() == ["Obesity_Type_III", "not_adherent"], finished.stderr
