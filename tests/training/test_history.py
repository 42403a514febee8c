"""A folder is always its old self or its new one, however a command that changes it ends."""

import errno
import itertools
import multiprocessing
import os
import shutil
import signal
import sys
import time
from types import SimpleNamespace

import pytest

from tests.support import RISK
from weighpoint.card import Metric
from weighpoint.models.folders import BUNDLED, load_task
from weighpoint.models.model import read_card
from weighpoint.tasks import TASKS
from weighpoint_training import history
from weighpoint_training.folder import Built
from weighpoint_training.own_data.dataset import FILE_HASH
from weighpoint_training.own_data.publishing import publish

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")
Process = multiprocessing.get_context("fork").Process
WRITES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir"}


def fit(out, run, names=("screen", "mine"), seconds=0):
    """As `fit` and `calibrate` end. The summary on each card tells which run wrote it."""

    def write_report(folder):
        time.sleep(seconds)
        (folder / "report.md").write_text(run)

    source = BUNDLED / RISK / "screen"
    loss = Metric(name="log loss", data="", rows=1, value=1)
    card = read_card(source).model_copy(update={"summary": run, "settings": {FILE_HASH: run}, "metrics": [loss]})
    models = [Built(card.model_copy(update={"name": name}), (source / "model.onnx").read_bytes()) for name in names]
    publish(TASKS[RISK], [(built, SimpleNamespace(write=write_report)) for built in models], out)


COMMANDS = {
    "fit": lambda out: fit(out, "third", ["other", "screen"]),
    "restore": lambda out: history.restore(out / RISK),
}


def served(out):
    selection = load_task(RISK, out)
    return selection.default.card.name, {name: model.card.summary for name, model in selection.models.items()}


def states(out):
    return sorted(path.name for path in (out / RISK).glob(".history/*"))


def files(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.fixture
def out(tmp_path):
    fit(tmp_path / "models", "first", ["screen"])
    fit(tmp_path / "models", "second", ["mine", "screen"])
    (tmp_path / "models" / RISK / "notes.txt").write_text("The user's own.")
    return tmp_path / "models"


def kill(_is_first):
    os.kill(os.getpid(), signal.SIGKILL)


def fail_once(is_first):
    if is_first:
        raise OSError(errno.EIO, "Input/output error")


def fill_the_disk(_is_first):
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupted(command, out, point, fault):
    """Runs it in a process that meets the fault from this write on. Gives whether it got that far."""
    reached = multiprocessing.RawValue("b", False)

    def run():
        writes = itertools.count()

        def before(event, arguments):
            is_write = event in WRITES or (event == "open" and arguments[2] & os.O_WRONLY)
            if is_write and (count := next(writes)) >= point:
                reached.value = True
                fault(count == point)

        sys.addaudithook(before)
        try:
            command(out)
        finally:
            os._exit(0)

    process = Process(target=run)
    process.start()
    process.join()
    return reached.value


@pytest.mark.parametrize("fault", [kill, fail_once, fill_the_disk])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_stops_at_any_write_did_all_or_nothing_and_can_be_run_again(out, tmp_path, name, fault):
    command, done = COMMANDS[name], shutil.copytree(out, tmp_path / "done")
    command(done)
    old, new = (served(out), states(out)), (served(done), states(done))
    assert old[0] != new[0]
    for point in itertools.count():
        copy = shutil.copytree(out, tmp_path / str(point))
        if not interrupted(command, copy, point, fault):
            break
        found = served(copy), states(copy)
        assert found in (old, new), point
        if found == old:
            command(copy)
        assert files(copy) == files(done), point
    assert point > 20


def test_a_run_may_also_be_killed_as_it_undoes_one_that_was(out, tmp_path):
    old = served(out)
    assert interrupted(COMMANDS["restore"], out, 26, kill)
    assert (out / RISK / ".before").exists()
    for point in range(25):
        copy = shutil.copytree(out, tmp_path / str(point))
        assert interrupted(COMMANDS["fit"], copy, point, kill)
        assert served(copy) == old


def test_runs_at_once_take_turns_and_every_model_is_kept(out):
    runs = [Process(target=fit, args=(out, run), kwargs={"seconds": 0.05}) for run in "abc"]
    for each in runs:
        each.start()
    for each in runs:
        each.join()
    reports = [path.read_text() for path in out.rglob("mine/report.md")]
    assert sorted(reports) == ["a", "b", "c", "second"]


def test_loads_beside_a_change_see_the_old_folder_or_the_new(out):
    def keep_restoring():
        while True:
            history.restore(out / RISK)
            time.sleep(0.001)

    old = served(out)
    history.restore(out / RISK)
    new, process = served(out), Process(target=keep_restoring, daemon=True)
    process.start()
    try:
        while len(states(out)) < 60 and process.is_alive():
            assert served(out) in (old, new)
            time.sleep(0.002)
        assert process.is_alive()
    finally:
        process.kill()
        process.join()


def test_a_load_writes_nothing_even_to_a_folder_that_was_left_in_mid_change(out):
    assert interrupted(COMMANDS["restore"], out, 26, kill)
    assert not interrupted(served, out, 0, kill)


def test_a_model_that_an_earlier_release_left_in_mid_replacement_is_kept_and_restored(out):
    old = served(out)
    (out / RISK / "mine").rename(out / RISK / ".mine.previous")
    history.restore(out / RISK)
    assert "mine" not in served(out)[1]
    history.restore(out / RISK)
    assert served(out) == old
