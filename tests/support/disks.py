"""Commands run beside mounts that exist only in their own namespace."""

import shlex
import shutil
import subprocess
import sys

import pytest

PRIVATELY = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]


def with_mounts(folder, script):
    """Run a shell script in `folder`. It can call `chartadate`, and mount what it likes."""
    trial = [*PRIVATELY, "mount -t tmpfs tmpfs ."]
    if not shutil.which("unshare") or subprocess.run(trial, cwd=folder).returncode:
        pytest.skip("this system cannot make private mounts")
    command = f'chartadate() {{ {shlex.quote(sys.executable)} -m chartadate "$@"; }}'
    return subprocess.run(
        [*PRIVATELY, f"{command}\n{script}"], cwd=folder, capture_output=True, text=True
    )
