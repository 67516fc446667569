import multiprocessing
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import victim

pytestmark = pytest.mark.slow

KILLS_EACH = 25


@pytest.fixture(scope="module")
def processes():
    """Processes that start with the libraries loaded, where the system can fork."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.victim", "chartadate.dating.training", "GPy"])
    return context


def kill_during(processes, work, folder, name, rng):
    """Let the work go round twice, then kill it at a random share of a round."""
    receiver, sender = processes.Pipe(duplex=False)
    process = processes.Process(target=victim.acknowledge_each, args=(work, folder, name, sender))
    process.start()
    sender.close()
    try:
        acknowledged = [receiver.recv()]
        started = time.monotonic()
        acknowledged.append(receiver.recv())
        time.sleep(rng.random() * (time.monotonic() - started))
        assert process.is_alive()
    finally:
        process.kill()
        process.join()
    with receiver, suppress(EOFError):
        while True:
            acknowledged.append(receiver.recv())
    return acknowledged


@pytest.mark.parametrize("work", [victim.importing, victim.saving, victim.training])
def test_a_killed_process_loses_nothing_acknowledged(processes, tmp_path, work):
    rng = random.Random(work.__name__)
    victim.prepare(tmp_path)
    for number in range(KILLS_EACH):
        acknowledged = kill_during(processes, work, tmp_path, f"kill{number}", rng)
        victim.check_whole(tmp_path, work, acknowledged)


def test_a_killed_migration_is_finished_by_the_next_opening(processes, tmp_path):
    rng = random.Random(0)
    for number in range(KILLS_EACH):
        kill_during(processes, victim.migrating, tmp_path, f"kill{number}", rng)
    for folder in tmp_path.iterdir():
        victim.check_opens(folder)


def test_a_full_disk_loses_nothing_acknowledged(tmp_path):
    # The small disk exists only inside the child's own mount namespace.
    with_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    with_small_disk += ['mount -t tmpfs -o size=24m tmpfs "$0" && exec "$@"', str(tmp_path)]
    if not shutil.which("unshare") or subprocess.run([*with_small_disk, "true"]).returncode:
        pytest.skip("this system cannot make a small disk")
    command = [*with_small_disk, sys.executable, "-m", "tests.support.full_disk", str(tmp_path)]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == ["importing", "saving", "training"]
