import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.page.support import LAPTOP, PHONE, WEIGHT
from tests.support import LEVEL
from weighpoint.tasks import TASKS

CODES = re.compile(r"\w+_\w+|`\w*|\b(undefined|null|NaN|object Object|FAVC|FCVC|NCP|CAEC|CH2O|FAF|CALC|MTRANS)\b")
JARGON = re.compile("three visits|met the like|for want of|genetic|1971|LSTM|neural|Very much|baseline|AUC|NHANES")


def assert_fit_to_read(page):
    shown = page.locator("body").inner_text()
    assert not CODES.search(shown)
    assert not JARGON.search(shown)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("task", TASKS)
def test_every_example_reads_well_in_view_and_its_curl_gives_what_the_api_does(server, visitor, task):
    page = visitor.page
    visitor.open(server.url, task)
    visitor.submit()
    expect(page.locator(".field .error", has_text="Please answer this.").first).to_be_in_viewport()
    assert_fit_to_read(page)
    visitor.is_accessible()

    titles = page.locator(".examples .chip").all_inner_texts()
    assert len(titles) >= 2
    for place, title in enumerate(titles):
        page.set_viewport_size(LAPTOP if place % 2 else PHONE)
        visitor.press(title)
        expect(visitor.headline).to_be_in_viewport(ratio=1)
        assert_fit_to_read(page)
        visitor.unfold()
        visitor.press("Copy")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        curled = subprocess.check_output(page.evaluate("navigator.clipboard.readText()"), shell=True)
        expected = server.predict(task, TASKS[task].examples[title]).json()
        assert json.loads(curled)["probabilities"] == expected["probabilities"]
        visitor.unfold(False)

    visitor.unfold()
    visitor.submit()  # from the foot of the unfolded form
    expect(visitor.headline).to_be_in_viewport(ratio=1)
    visitor.unfold()
    visitor.is_accessible()


def test_the_api_docs_open_beside_the_page_and_need_no_cdn(server, visitor):
    visitor.open(server.url, LEVEL)
    with visitor.page.expect_popup() as opened:
        visitor.page.get_by_role("link", name="API docs").click()
    expect(opened.value.locator(".opblock").first).to_contain_text(LEVEL)


def test_a_small_phones_first_screen_shows_the_whole_body_uncovered(server, visitor):
    visitor.open(server.url, LEVEL)
    weight = visitor.field(WEIGHT).locator("input")
    expect(weight).to_be_in_viewport(ratio=1)
    on_top = """(box) => {
        const { left, bottom } = box.getBoundingClientRect();
        return document.elementFromPoint(left + 20, bottom - 2) === box;
    }"""
    assert weight.evaluate(on_top)
