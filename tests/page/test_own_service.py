"""A service that the page has never met: mounted under a prefix, with a new task and a user's own model."""

import json
import shutil
import socket
from threading import Thread

import pytest
import uvicorn
from fastapi import FastAPI
from playwright.sync_api import expect

from tests.page.support import body
from tests.support import DIET
from weighpoint.models.folders import BUNDLED
from weighpoint.server.app import create_app
from weighpoint.tasks import TASKS
from weighpoint.tasks.obesity_forecast import OBESITY_FORECAST as FORECAST
from weighpoint.tasks.task import Task

MARKUP = "<img src=x onerror=alert(1)>"
EXTRAS = [
    {"name": "HbA1c/%", "kind": "number", "minimum": 3, "maximum": 20},
    {"name": MARKUP, "kind": "choice", "options": ["<b>north</b>", "south", "east"]},
    {"name": "Referred", "kind": "flag"},
]


class Novel(Task):
    name, title, description = "novel", "Something new", "A task with a plain reply."
    form, features, baseline, examples = FORECAST.form, FORECAST.features, FORECAST.baseline, FORECAST.examples
    labels = {label: f"Group {place}" for place, label in enumerate(FORECAST.labels)}  # noqa: RUF012
    default_model = "first"


def copy_model(source, target, **changes):
    card = shutil.copytree(BUNDLED / source, target) / "card.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | changes))


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, Novel.name, Novel())
    copy_model(f"{FORECAST.name}/nhanes", tmp_path / "novel/first", task=Novel.name)
    copy_model(f"{DIET}/nhanes", tmp_path / DIET / "clinic", extras=EXTRAS, outcome=MARKUP, needs=["smokes"])
    host = FastAPI()
    host.mount("/health/tools", create_app(models=tmp_path))
    server = uvicorn.Server(uvicorn.Config(host, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/health/tools"
        server.should_exit = True
        thread.join()


def test_a_new_task_and_a_models_extras_need_no_change_to_the_page(url, visitor):
    visitor.open(url, Novel.name)
    visitor.submit(body("Male", 28, 180, 89))
    expect(visitor.headline).to_contain_text("Group")
    visitor.reads("Group 6", "What moved it", "89 kg")

    visitor.go_to(TASKS[DIET].title)
    visitor.model("clinic")
    visitor.unfold(False)
    expect(visitor.field("Are you a smoker?")).to_be_visible()
    visitor.unfold()
    visitor.submit({"diet for": "Weight loss", "smoker": "No", "HbA1c": 61, MARKUP: "<b>north</b>", "Referred": "No"})
    expect(visitor.error("HbA1c")).to_have_text("Enter a number from 3 to 20.")
    with visitor.page.expect_request("**/health/tools/predict/**") as sent:
        visitor.submit({"HbA1c": 6.1})
    assert sent.value.post_data_json["extra"] == {"HbA1c/%": 6.1, MARKUP: "<b>north</b>", "Referred": False}
    visitor.reads(f"Here that means {MARKUP}")
