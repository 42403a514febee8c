import json
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import LEVEL, PEOPLE, Server, program
from weighpoint.tasks import TASKS

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1", "data:")) or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


def field(page, name):
    return page.locator(f'[name="{name}"]')


@pytest.mark.parametrize("task", TASKS)
def test_each_form_shows_an_error_and_then_a_result(server, page, task):
    page.goto(f"{server.url}/#{task}")
    for name, answer in PEOPLE[task].items():
        if field(page, name).evaluate("input => input.tagName") == "SELECT":
            field(page, name).select_option(json.dumps(answer))
        else:
            field(page, name).fill(str(answer))
    name = list(PEOPLE[task])[1]
    field(page, name).fill("<b>old</b>")
    page.keyboard.press("Enter")
    expect(page.locator(f"#field-{name}-error")).to_contain_text("Must be a number from")
    expect(field(page, name)).to_be_focused()

    field(page, name).fill(str(PEOPLE[task][name]))
    page.keyboard.press("Enter")
    reply = server.predict(task, PEOPLE[task]).json()
    expect(page.locator("#prediction")).to_have_text(TASKS[task].labels[reply["prediction"]])
    expect(page.locator("#result")).to_contain_text(f"{max(reply['probabilities'].values()):.1%}")
    expect(page.locator("#result")).to_contain_text("not advice")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    curled = subprocess.check_output(page.locator("#curl").text_content(), shell=True)
    assert json.loads(curled)["probabilities"] == reply["probabilities"]


def test_imperial_units_and_a_key(page):
    with Server(api_keys="secret") as server:
        page.goto(f"{server.url}/#{LEVEL}")
        page.get_by_label("API key").fill("secret")
        page.keyboard.press("Enter")
        expect(page.locator("#key-form")).to_be_hidden()
        page.get_by_text("Man, 31").click()
        page.get_by_label("Units").select_option("imperial")
        expect(field(page, "Weight")).to_have_value("308.6")
        field(page, "Height").fill("5'10")
        field(page, "Weight").fill("200")
        page.keyboard.press("Enter")
        expect(page.locator("#result")).to_contain_text("BMI 28.7")
        assert "secret" not in page.content()


def test_the_api_docs_need_no_cdn(server, page):
    page.goto(f"{server.url}/docs")
    expect(page.locator(".opblock").first).to_contain_text(LEVEL)
