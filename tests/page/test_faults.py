import json
import re

from playwright.sync_api import expect

from tests.page.support import WEIGHT
from tests.server.support import nginx
from tests.support import LEVEL, ROOT, Server, free_port, until


def assert_told(visitor, words):
    notice = visitor.page.get_by_role("alert").filter(has_text=words)
    expect(notice).to_be_in_viewport()


def test_behind_nginx_an_outage_is_named_and_loses_no_answer(visitor, tmp_path):
    port, front = free_port(), free_port()
    site = re.sub(r":800\d", f":{port}", (ROOT / "deploy/nginx.conf").read_text()).replace(":8080", f":{front}")
    with nginx(tmp_path, site):
        with Server(port=port):
            visitor.open(f"http://127.0.0.1:{front}", LEVEL)
        visitor.press("Man, 31")
        assert_told(visitor, "The service is not available just now.")
        with Server(port=port):
            # nginx shuns a replica for a second after it has failed.
            until(lambda: visitor.page.request.get(f"http://127.0.0.1:{front}/health/ready").ok)
            visitor.press("Try again")
            visitor.reads("Obesity, type III")
    visitor.submit()
    assert_told(visitor, "The service cannot be reached.")
    assert visitor.boxes(WEIGHT) == ["140"]


def test_a_failed_start_and_a_hung_request_say_so(server, visitor):
    page = visitor.page
    page.clock.install()
    page.route("**/openapi.json", lambda route: route.abort(), times=1)
    visitor.open(server.url, LEVEL)
    assert_told(visitor, "The service cannot be reached.")
    visitor.press("Try again")

    page.route("**/predict/**", lambda _route: None)
    with page.expect_request("**/predict/**"):
        visitor.press("Man, 31")
    expect(page.get_by_text("Waiting for the service")).to_be_in_viewport()
    page.clock.fast_forward(21_000)
    assert_told(visitor, "taking too long")


def test_a_key_counts_once_typed_and_only_the_service_calls_it_wrong(visitor):
    page, key = visitor.page, visitor.page.get_by_label("API key")
    with Server(api_keys="secret") as server:
        visitor.open(server.url, LEVEL)
        expect(key).to_be_focused()
        visitor.press("Use key")
        assert_told(visitor, "Enter the API key first.")
        for wrong in ("wrong", "ключ"):
            key.fill(wrong)
            visitor.press("Use key")
            assert_told(visitor, "That key was not accepted.")
        visitor.is_accessible()

        key.fill("secret")
        page.context.set_offline(True)
        visitor.press("Use key")
        assert_told(visitor, "cannot be reached")
        expect(page.get_by_text("not accepted")).to_be_hidden()
        page.context.set_offline(False)
        visitor.press("Try again")
        visitor.press("Man, 31")
        visitor.reads("Obesity, type III")
        expect(key).to_be_hidden()

        visitor.model("knn")
        refusal = json.dumps({"status": 401})
        page.route("**/predict/**", lambda route: route.fulfill(status=401, body=refusal), times=1)
        visitor.submit()
        visitor.press("Use key")
        expect(visitor.headline).to_be_visible()
        visitor.unfold()
        visitor.reads("model=knn", "First set WEIGHPOINT_KEY", "Bearer $WEIGHPOINT_KEY")
        assert "secret" not in page.content()
