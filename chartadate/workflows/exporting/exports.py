"""Giving charters and results back as files."""

import shutil
from pathlib import Path
from pkgutil import resolve_name

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.tables.table import write_table
from chartadate.progress import Progress, silent
from chartadate.store.collection import Collection
from chartadate.store.files import cache_folder, replacing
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
# By name, so that each export loads only the numerical libraries that it needs.
RESULTS = {
    "estimates": "exporting.estimates:estimate_table",
    "posteriors": "exporting.estimates:posterior_table",
    "outliers": "archive.outliers:outlier_table",
    "neighbours": "hands.comparing:neighbour_table",
    "clusters": "hands.clustering:cluster_table",
}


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
        if kind == "charters":
            write_charters(collection, scratch, progress, download=download)
        else:
            table = resolve_name(f"chartadate.workflows.{RESULTS[kind]}")(collection, progress)
            write_table(table, scratch)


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
