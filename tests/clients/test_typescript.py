import json
import re
import shutil

import pytest

from tests.fhir.support import documented
from tests.support import DIET, ROOT, run
from weighpoint.tasks import TASKS

# A path, then the body that curl or fetch sends to it.
REQUEST = re.compile(
    r"(/predict/[a-z-]+)[^\n]*\n?(?:[^\n]*\n){0,3}?[^\n]*?(?:-d '|JSON\.stringify\()(\{.*?\})['\)]", re.S
)


def requests_in_the_docs(openapi):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    written = [found for page in pages for found in REQUEST.findall(page.read_text())]
    assert len(written) >= 3
    # The schema has only standard answers, so a typed client gives a weight in kilograms.
    yield from ((path, re.sub(r'"\d+ lb"', "86.6", body)) for path, body in written)
    yield from ((f"/fhir/{task}/$assess", json.dumps(body)) for task, body in documented())
    for path, methods in openapi["paths"].items():
        for body in methods.get("post", {}).get("requestBody", {}).get("content", {}).values():
            yield from ((path, json.dumps(example["value"])) for example in body["examples"].values())


def test_a_generated_client_compiles_the_docs_requests_and_refuses_mistakes(server, node_modules, tmp_path):
    openapi = server.http.get("/openapi.json").json()
    (tmp_path / "openapi.json").write_text(json.dumps(openapi))
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/openapi-fetch").symlink_to(node_modules / "openapi-fetch")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(node_modules.with_name("client.ts"), tmp_path)
    (tmp_path / "docs.ts").write_text(
        'import type { paths } from "./api.js";\n'
        'type Content<Path extends keyof paths> = paths[Path]["post"] extends { requestBody: { content: infer C } }'
        " ? C[keyof C] : never;\n"
        + "".join(f'({body}) satisfies Content<"{path}">;\n' for path, body in requests_in_the_docs(openapi))
    )

    for command in (
        [node_modules / ".bin/openapi-typescript", "openapi.json", "--output", "api.ts"],
        [node_modules / ".bin/tsc", "--strict", "--module", "nodenext", "client.ts", "docs.ts"],
        ["node", "client.js", server.url],
    ):
        finished = run(*command, cwd=tmp_path)
        assert finished.returncode == 0, finished.stdout + finished.stderr

    five = {name: next(iter(TASKS[DIET].examples.values()))[name] for name in TASKS[DIET].form.required()}
    chance = server.predict(DIET, five).json()["probabilities"]["adherent"]
    expected = {"chance": chance, "percent": pytest.approx(100 * chance), "results": ["a", "#/age"], "issue": "invalid"}
    assert json.loads(finished.stdout) == expected
