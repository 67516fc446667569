"""Giving charters and results back as files."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from chartadate.access.roles import Actor, Role
from chartadate.dates.caveats import Caveat
from chartadate.errors import ChartadateError
from chartadate.formats.decisions import KNOWN_BOUND
from chartadate.formats.tables.table import Table, write_table
from chartadate.progress import Progress, silent, stage
from chartadate.store import charters
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import ESTIMATE_COLUMNS, estimate_rows
from chartadate.store.files import cache_folder, replacing
from chartadate.workflows.archive.outliers import outlier_table
from chartadate.workflows.dating.estimates import refresh_estimates, stored_estimates
from chartadate.workflows.dating.models import required_model
from chartadate.workflows.exporting.charters import write_charters
from chartadate.workflows.permissions import admit

TABLES = ("csv", "xlsx", "json", "tsv")
ENDINGS = {
    "charters": (*TABLES, "xml", "txt", "zip"),
    "estimates": TABLES,
    "posteriors": TABLES,
    "outliers": TABLES,
    "neighbours": TABLES,
    "clusters": TABLES,
}
# By name, since they load OpenCV and SciPy.
HAND_TABLES = {
    "neighbours": "chartadate.workflows.hands.comparing:neighbour_table",
    "clusters": "chartadate.workflows.hands.clustering:cluster_table",
}
SMALLEST_PROBABILITY = 1e-6


def export(
    collection: Collection,
    actor: Actor,
    kind: str,
    path: Path,
    progress: Progress = silent,
    *,
    download: bool = False,
) -> None:
    """Write `path` whole or not at all, in the format that its ending names."""
    admit(collection, actor, Role.ARCHIVIST)
    if kind not in ENDINGS:
        raise ChartadateError(f"There is no export '{kind}'. Choose from {', '.join(ENDINGS)}.")
    if path.suffix.lower().removeprefix(".") not in ENDINGS[kind]:
        raise ChartadateError(
            f"The file's ending picks the format, so '{path.name}' must end in one of "
            f".{', .'.join(ENDINGS[kind])}."
        )
    with replacing(path) as scratch:
        if kind in HAND_TABLES:
            write_table(resolve_name(HAND_TABLES[kind])(collection, progress), scratch)
        elif kind != "charters":
            write_table(_results(collection, kind, progress), scratch)
        else:
            if path.suffix.lower() == ".xml":
                refresh_estimates(collection, progress=stage(progress, 0, 0.1))
            write_charters(collection, scratch, progress, download=download)


def prepare_download(
    collection: Collection, actor: Actor, kind: str, ending: str, progress: Progress = silent
) -> Path:
    """Export for a browser. Only each archivist's latest file is kept."""
    folder = _download_folder(collection, actor)
    shutil.rmtree(folder, ignore_errors=True)
    path = folder / f"{kind}.{ending}"
    export(collection, actor, kind, path, progress, download=True)
    return path


def prepared_download(collection: Collection, actor: Actor, name: str) -> Path:
    for path in _download_folder(collection, actor).glob("[!.]*"):
        if path.name == name:
            return path
    raise ChartadateError("This file is no longer here. Make it again on the Export page.")


def _download_folder(collection: Collection, actor: Actor) -> Path:
    admit(collection, actor, Role.ARCHIVIST)
    return cache_folder(collection) / "exports" / str(actor.account_id)


def _results(collection: Collection, kind: str, progress: Progress) -> Table:
    required_model(collection)
    if kind == "outliers":
        return outlier_table(collection, progress)
    refresh_estimates(collection, progress=progress)
    if kind == "posteriors":
        return Table(["id", "year", "probability"], _posterior_rows(collection, progress))
    return Table([*ESTIMATE_COLUMNS, KNOWN_BOUND, "caveats"], _estimate_rows(collection))


def _estimate_rows(collection: Collection) -> Iterator[tuple[Any, ...]]:
    with collection.reading() as db:
        bounds = charters.bounds(db)
        for *row, caveats in estimate_rows(db):
            yield *row, bounds.get(row[0]), "; ".join(Caveat(caveats).names) if caveats else ""


def _posterior_rows(collection: Collection, progress: Progress) -> Iterator[tuple[str, int, float]]:
    count = len(collection.read(charters.references))
    for done, (charter, estimate) in enumerate(stored_estimates(collection)):
        if done % 200 == 0:
            progress(done / count, "Writing the posteriors")
        if (posterior := estimate.posterior) is not None:
            kept = posterior.mass >= SMALLEST_PROBABILITY
            years, mass = posterior.years[kept].tolist(), posterior.mass[kept].round(8).tolist()
            for year, probability in zip(years, mass, strict=True):
                yield charter.reference, year, probability
