"""`chartadate import`, `undo-import`, `withdraw` and `export`"""

from __future__ import annotations

import time
from datetime import date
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
@click.option(
    "--replace", is_flag=True, help="Let a row replace a plainly different charter of its id."
)
@click.option("--prefix", default="", metavar="TEXT", help="Put this before every id, as in box2/.")
@click.option(
    "--encoding",
    default="",
    metavar="NAME",
    help="The code page of text files that are not Unicode, as in cp1250.",
)
@click.option(
    "--take",
    multiple=True,
    metavar="KIND",
    help="Take this kind of division of a TEI edition as the text. --preview lists the kinds.",
)
@click.option("--leave", multiple=True, metavar="KIND", help="Leave this kind out of the text.")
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
    replace: bool,
    prefix: str,
    encoding: str,
    take: tuple[str, ...],
    leave: tuple[str, ...],
    no_photographs: bool,
    report_file: Path | None,
) -> None:
    """Add charters to the collection, or update them.

    A SOURCE is a catalogue (CSV, TSV, XLSX, XLS, ODS), a folder or ZIP of images and texts, an
    XML file (TEI, CEI, PAGE, ALTO), a IIIF address, or 'sdhk' for the Swedish register.

    The good rows are kept. If any are left out, they are listed and the exit status is 1.
    To resume an import that was interrupted, run it again.
    """
    from chartadate.formats.tables.table import table_format, write_table
    from chartadate.workflows.importing.imports import import_sources

    if report_file:
        table_format(report_file)  # a wrong ending is better known before a long import
    chosen = {kind.strip().lower(): kind in take for kind in (*take, *leave)}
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
            replace=replace,
            prefix=prefix,
            encoding=encoding,
            divisions=chosen,
        )
    if preview:
        for sample in report.samples:
            pages = f"{sample.pages} page{'' if sample.pages == 1 else 's'}"
            _say(f"{sample.reference} | {sample.years} | {pages} | {sample.opening[:60]}")
        for wording, tradition, count in report.wordings:
            _say(f"Read as {tradition}: {wording} ({count:,})")
        for kind in report.divisions.values():
            _say(f"Division {kind.name} ({kind.fate}): {kind.sample[:60]}")
    elif left := [name for name, kind in report.divisions.items() if not kind.taken]:
        _say(f"Divisions not taken as text: {', '.join(left)}. --preview shows them.", err=True)
    if unknown := sorted(chosen.keys() - report.divisions.keys()):
        _say(f"No division is called {' or '.join(unknown)}. --preview lists the kinds.", err=True)
    _list_problems(report)
    _advise(report, replace)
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


def _advise(report: ImportReport, replace: bool) -> None:
    if report.not_original:
        _say(f"Copies and forgeries, which do not train: {report.not_original:,}.", err=True)
    if report.emptied:
        _say(f"Values removed by empty cells: {report.emptied:,}.", err=True)
    if report.clashes and not replace:
        first = "undo this import, and " if report.number and report.added + report.updated else ""
        _say(
            f"Ids that other charters have: {report.clashes:,}. To keep both, {first}import with "
            "--prefix, as in --prefix box2/. To overwrite those charters, use --replace.",
            err=True,
        )
    if report.number and report.added + report.updated:
        _say(f"To take this import back: chartadate undo-import {report.number}", err=True)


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


@click.command("undo-import")
@click.argument("number", type=int, required=False)
@click.option(
    "--list",
    "listing",
    is_flag=True,
    help="Undo nothing: list the imports, or all that import NUMBER changed.",
)
@common.collection_option
def undo_import(number: int | None, listing: bool) -> None:
    """Take an import back; by default the last one.

    What it changed gets its earlier value, and the charters that it added leave the collection.
    Transcriptions, guesses and decisions made here are kept.
    """
    from chartadate.workflows.importing import history

    collection = common.open_collection()
    if not listing:
        undone = history.undo_import(collection, OPERATOR, number)
        _say(f"Undid import {undone.number} of {undone.source}, which had {undone.summary}")
    elif number is None:
        for each in history.past_imports(collection, OPERATOR):
            day, state = date.fromtimestamp(each.started_at), " | undone" * bool(each.undone_at)
            _say(f"{each.number} | {day} | {each.source} | {each.summary}{state}")
    else:
        for row in history.change_table(collection, OPERATOR, number).rows:
            _say(" | ".join(row))


@click.command
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--restore", is_flag=True, help="Put these charters back instead.")
@click.option("--note", default="", help="Your grounds.")
@common.collection_option
def withdraw(ids: tuple[str, ...], restore: bool, note: str) -> None:
    """Take charters out of the collection, or restore them.

    Nothing is deleted. Without an ID, it lists the withdrawn charters.
    """
    from chartadate.workflows.archive import withdrawing

    collection = common.open_collection()
    if ids:
        (withdrawing.restore if restore else withdrawing.withdraw)(collection, OPERATOR, ids, note)
        _say(f"{'Restored' if restore else 'Withdrawn'}: {', '.join(ids)}.")
    elif restore:
        raise click.UsageError("Name the charters to restore.")
    else:
        for each in withdrawing.withdrawn_charters(collection, OPERATOR):
            _say(
                f"{each.reference} | {each.note if each.withdrawn_at else 'Its import was undone.'}"
            )


@click.command
@click.argument("kind")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@common.collection_option
def export(kind: str, file: Path) -> None:
    """Write charters or results to a file.

    \b
    KIND is one of:
      charters    the catalogue with its texts and decisions; it can be imported again
      estimates   each charter's estimated year and intervals
      posteriors  each charter's probability for every year
      outliers    every dated charter, those whose dates are most in doubt first
      neighbours  each imaged charter's ten closest hands
      clusters    groups of similar hands

    FILE's ending picks the format: .csv, .tsv, .xlsx or .json, and for charters also
    .xml (TEI), .txt (the texts) and .zip (the catalogue with its images).
    """
    from chartadate.workflows.exporting.exports import export

    with common.progress_line() as progress:
        export(common.open_collection(), OPERATOR, kind, file, progress)
    click.echo(f"Wrote the {kind} to {file}.")
