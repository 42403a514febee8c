import pytest
from fastapi.testclient import TestClient

import weighpoint.server
from tests.support import Server


@pytest.fixture(scope="session")
def client():
    with TestClient(weighpoint.server.create_app()) as in_process:
        yield in_process


@pytest.fixture(scope="session")
def impatient():
    with Server(request_seconds=0.5) as running:
        yield running
