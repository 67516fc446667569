"""`chartadate import` and `export`"""

from __future__ import annotations

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from chartadate.access.roles import OPERATOR
from chartadate.commands import common

if TYPE_CHECKING:
    from chartadate.store.collection import Collection
    from chartadate.workflows.importing.report import ImportReport

NOTES_SHOWN = 50


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("Write FIELD=COLUMN, as in id=Signatur.")
    pairs = (pair.partition("=") for pair in given)
    return {field.strip().lower(): column.strip() for field, _, column in pairs}


@click.command("import")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--preview", is_flag=True, help="Show what would happen, and change nothing.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=COLUMN",
    callback=_pairs,
    help="Take a field from this column, as in id=Signatur. May be repeated.",
)
@click.option(
    "--keep-flawed",
    is_flag=True,
    help="Take in a charter with an unreadable date or image too, without that date or image.",
)
@click.option("--no-photographs", is_flag=True, help="Leave images on the web for later.")
@click.option(
    "--report",
    "report_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the list of problems as a .csv or .xlsx file.",
)
@common.collection_option
def import_charters(
    sources: tuple[str, ...],
    preview: bool,
    columns: dict[str, str],
    keep_flawed: bool,
    no_photographs: bool,
    report_file: Path | None,
) -> None:
    """Add charters to the collection, or update them.

    A SOURCE is a catalogue (CSV, TSV, XLSX), a folder or ZIP of images and texts, an XML file
    (TEI, CEI, PAGE, ALTO), a IIIF address, or 'sdhk' for the Swedish register.

    The good rows are kept. If any are left out, they are listed and the exit status is 1.
    To resume an import that was interrupted, run it again.
    """
    from chartadate.formats.tables.table import table_format, write_table
    from chartadate.workflows.importing.imports import import_sources

    if report_file:
        table_format(report_file)  # a wrong ending is better known before a long import
    started = time.time()
    collection = _collection_to_preview() if preview else common.open_collection(create=True)
    with common.progress_line() as progress:
        report = import_sources(
            collection,
            OPERATOR,
            sources,
            progress,
            columns=columns,
            preview=preview,
            keep_flawed=keep_flawed,
        )
    if preview:
        for sample in report.samples:
            pages = f"{sample.pages} page{'' if sample.pages == 1 else 's'}"
            _say(f"{sample.reference} | {sample.years} | {pages} | {sample.opening[:60]}")
    _list_problems(report)
    click.echo(f"Preview, nothing was changed: {report.summary}" if preview else report.summary)
    failed = report.left_out or not (report.charters or report.notes)
    if report.photographs and not preview and not no_photographs:
        fetched = _fetch_photographs(collection, started)
        report.problems += fetched.problems
        failed = failed or fetched.left_out
    if report_file:
        write_table(report.problem_table(), report_file)
    if failed:
        raise SystemExit(1)


def _collection_to_preview() -> Collection:
    """The chosen collection, or an empty stand-in, since a preview creates none."""
    from chartadate.store.collection import DATABASE_NAME, Collection

    if (common.chosen_folder() / DATABASE_NAME).exists():
        return common.open_collection()
    context = click.get_current_context()
    collection = Collection(Path(context.with_resource(TemporaryDirectory())))
    context.call_on_close(collection.close)
    return collection


def _fetch_photographs(collection: Collection, since: float) -> ImportReport:
    from chartadate.workflows.importing.report import ImportReport
    from chartadate.workflows.jobs import run_here

    click.echo(
        "Now the photographs. You can stop at any time, and import again to go on.", err=True
    )
    with common.progress_line() as progress:
        report = ImportReport.from_json(
            run_here(collection, OPERATOR, "photographs", progress, since=since)
        )
    _list_problems(report)
    click.echo(f"Charters that got their photographs: {report.updated:,}.")
    return report


def _list_problems(report: ImportReport) -> None:
    notes = [problem for problem in report.problems if not problem.left_out][:NOTES_SHOWN]
    left_out = [problem for problem in report.problems if problem.left_out]
    for problem in notes + left_out:
        _say(f"{'Left out' if problem.left_out else 'Note'}: {problem}", err=True)
    if more := report.notes + report.left_out - len(notes) - len(left_out):
        click.echo(f"There are {more:,} more; --report FILE saves a longer list.", err=True)


def _say(line: str, *, err: bool = False) -> None:
    """A catalogue's cells may hold control characters, which a terminal would obey."""
    click.echo("".join(c if c.isprintable() else " " for c in line), err=err)


@click.command
@click.argument("kind")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@common.collection_option
def export(kind: str, file: Path) -> None:
    """Write charters or results to a file.

    \b
    KIND is one of:
      charters    the catalogue with its texts; it can be imported again
      estimates   each charter's estimated year and intervals
      posteriors  each charter's probability for every year
      outliers    charters whose dates are in doubt, most suspect first
      neighbours  each imaged charter's ten closest hands
      clusters    groups of similar hands

    FILE's ending picks the format: .csv, .tsv, .xlsx or .json, and for charters also
    .xml (TEI), .txt (the texts) and .zip (the catalogue with its images).
    """
    from chartadate.workflows.exporting.exports import export

    with common.progress_line() as progress:
        export(common.open_collection(), OPERATOR, kind, file, progress)
    click.echo(f"Wrote the {kind} to {file}.")
