"""The process of one background job. `start_job` sends its order on standard input."""

import json
import logging
import os
import signal
import sys
import threading
import time
import warnings
from pathlib import Path

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.progress import silent
from chartadate.store import jobs
from chartadate.store.collection import Collection
from chartadate.workflows.jobs import REPORT_SECONDS, alone, perform


def _exit_when_cancelled(collection: Collection, job_id: int, kind: str) -> None:
    # A single step can take minutes. Stopping at any moment is safe, as it must be for a crash.
    while True:
        time.sleep(REPORT_SECONDS)
        job = collection.read(jobs.latest, kind)
        if job is None or job.id != job_id or job.state == "cancelled":
            os._exit(0)


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C on the portal needs no traceback
    warnings.filterwarnings("ignore", ".*have been cancelled", module="joblib")
    if hasattr(os, "nice"):
        os.nice(10)  # volunteers come first
    order = json.load(sys.stdin)
    job_id, kind = order["job_id"], order["kind"]
    collection = Collection(Path(order["folder"]))
    actor = Actor(**{**order["actor"], "role": Role(order["actor"]["role"])})
    watch = (collection, job_id, kind)
    threading.Thread(target=_exit_when_cancelled, args=watch, daemon=True).start()
    try:
        with alone(collection, kind):
            perform(collection, actor, job_id, kind, order["arguments"], silent)
    except ChartadateError as error:
        logging.getLogger("chartadate.jobs").warning("The %s job stopped: %s", kind, error)


if __name__ == "__main__":
    main()
