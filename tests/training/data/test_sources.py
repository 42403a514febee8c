import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from weighpoint_training.data import sources

ERROR_PAGE = "<!DOCTYPE html><html><body>This page has moved.</body></html>" * 50


class Publisher(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.headers["User-Agent"].startswith("python-requests"):  # as Zenodo does
            self.send_error(403)
        else:
            super().do_GET()


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The folder that a local publisher serves, with an empty cache beside it."""
    folder = tmp_path / "published"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(Publisher, directory=folder)) as publisher:
        threading.Thread(target=publisher.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(sources, "SURVEY_URL", f"http://127.0.0.1:{publisher.server_port}/survey.zip")
        monkeypatch.setattr(sources, "NHANES_URL", f"http://127.0.0.1:{publisher.server_port}/{{name}}")
        monkeypatch.setattr(sources.pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.delenv("WEIGHPOINT_DATA_DIR", raising=False)
        yield folder
        publisher.shutdown()


def test_a_changed_data_file_is_refused(tmp_path, monkeypatch):
    (tmp_path / "uci").mkdir()
    (tmp_path / "uci" / sources.SURVEY_FILE).write_text("changed")
    monkeypatch.setenv("WEIGHPOINT_DATA_DIR", str(tmp_path))
    with pytest.raises(sources.MissingData, match="SHA-256"):
        sources.survey_table()


@pytest.mark.parametrize(
    ("name", "fetch"), [("survey.zip", sources.survey_table), ("BMX_J.xpt", partial(sources.nhanes_table, "BMX", "J"))]
)
def test_a_failed_download_says_why_and_is_not_kept(published, tmp_path, name, fetch):
    with pytest.raises(sources.MissingData, match="404"):
        fetch()
    (published / name).write_text(ERROR_PAGE)
    with pytest.raises(sources.MissingData, match="error page"):
        fetch()
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_survey_is_downloaded_once(public_data, published):
    with zipfile.ZipFile(published / "survey.zip", "w") as archive:
        archive.write(public_data / "uci" / sources.SURVEY_FILE, sources.SURVEY_FILE)
    assert len(sources.survey_table()) == 2111
    (published / "survey.zip").unlink()
    assert len(sources.survey_table()) == 2111
