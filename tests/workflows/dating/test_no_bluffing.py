"""An estimate says what it cannot know, and says the same wherever it is shown."""

import csv
import json
import random
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from benchmarks.copies import abbreviated
from chartadate.access.roles import OPERATOR
from chartadate.cli import main
from chartadate.dates.caveats import Caveat
from chartadate.dates.spellings import parse_date
from chartadate.formats.records import CharterRecord
from chartadate.practice.wording import compose
from chartadate.store.charters import find_charter, pages_of
from chartadate.store.dating.estimates import estimated_years, with_caveat
from chartadate.store.files import cache_folder, image_path
from chartadate.web.views.case_wording import provenance, remarks, verdict
from chartadate.web.views.report import report_html
from chartadate.workflows.archive.decisions import set_bound
from chartadate.workflows.dating import models
from chartadate.workflows.dating.cases import date_document, open_charter
from chartadate.workflows.dating.estimates import refresh_estimates
from chartadate.workflows.dating.evaluation import evaluation_report
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.exporting.exports import export
from chartadate.workflows.importing.imports import import_records

pytestmark = pytest.mark.slow


def written(year, reference, date=""):
    return CharterRecord(reference, date, compose(year, random.Random(reference)))


def exported(collection, kind, folder):
    export(collection, OPERATOR, kind, folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def run(collection, *arguments):
    result = CliRunner().invoke(main, [*arguments, "--collection", str(collection.folder)])
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def dated():
    return [written(year, f"D{year}", str(year)) for year in range(1250, 1400)]


@pytest.fixture
def trained(collection, dated):
    others = [written(1500, "late"), CharterRecord("scrap", text="et in"), written(1325, "central")]
    alien = CharterRecord("alien", "1300", "се язъ князь великий пожаловалъ есмь игумена " * 3)
    import_records(collection, OPERATOR, [*dated, *others, alien])
    train_collection(collection, OPERATOR)
    return collection


def test_what_the_model_cannot_know_is_said_everywhere(trained, tmp_path):
    late, scrap, central = (
        open_charter(trained, OPERATOR, r) for r in ("late", "scrap", "central")
    )
    low, rows = late.estimate.years.low, exported(trained, "estimates", tmp_path)
    assert verdict(late).endswith(f"probably {low} or later")
    assert "(1250–1399)" in " ".join(remarks(late))
    assert (rows["late"]["low90"], rows["late"]["high90"]) == (str(low), "")
    assert trained.read(estimated_years)[late.charter.id] == late.estimate.years
    (tmp_path / "late.txt").write_text(late.text, "utf-8")
    assert f"{low} or later" in run(trained, "date", "--text", str(tmp_path / "late.txt"))

    assert central.estimate.years.interval.closed
    assert not remarks(central)
    assert "of 1250–1399" in provenance(central)

    assert verdict(scrap) == "Too uncertain to date"
    assert "More of the text would help most" in " ".join(remarks(scrap))
    assert rows["scrap"]["caveats"].endswith("too uncertain")

    report = evaluation_report(trained)
    assert (report["held_out"], report["refused"]) == (150, 1)


def test_a_charter_has_one_estimate_in_every_file(trained, tmp_path):
    set_bound(trained, OPERATOR, trained.read(find_charter, "D1300"), "after 1360")
    outliers, estimates = (
        exported(trained, k, tmp_path)["D1300"] for k in ("outliers", "estimates")
    )
    assert all(outliers[name] == estimates[name] for name in ("estimate", "low90", "high90"))
    assert int(outliers["model_estimate"]) < 1360 <= int(outliers["estimate"])


def test_the_command_holds_out_a_copy_but_not_a_shared_greeting(trained, dated, tmp_path):
    own = dated[70]
    (tmp_path / "copy.txt").write_text(own.text, "utf-8")
    answer = json.loads(run(trained, "date", "--text", str(tmp_path / "copy.txt"), "--json"))
    assert answer["estimate"] == open_charter(trained, OPERATOR, own.reference).estimate.years.year
    copy = abbreviated(own.text, 1, random.Random(0))
    assert date_document(trained, OPERATOR, copy).charter.reference == own.reference
    assert date_document(trained, OPERATOR, own.text[:150]).charter is None


def test_a_group_added_after_training_is_held_out(trained, dated, tmp_path):
    before = exported(trained, "estimates", tmp_path)["D1320"]
    import_records(trained, OPERATOR, [replace(dated[70], group="book")])
    refresh_estimates(trained)
    import_records(trained, OPERATOR, [replace(one, group="book") for one in dated[55:100]])
    after = exported(trained, "estimates", tmp_path)["D1320"]
    assert after["mean"] != before["mean"]
    assert int(after["estimate"]) not in parse_date("1315-1325")


def test_a_model_that_was_away_is_asked_again(trained, tmp_path):
    models._load.cache_clear()
    shutil.move(trained.folder / "models", tmp_path / "away")
    import_records(trained, OPERATOR, [written(1330, "new")])
    assert "cannot be loaded" in exported(trained, "estimates", tmp_path)["new"]["why_no_estimate"]
    shutil.move(tmp_path / "away", trained.folder / "models")
    assert exported(trained, "estimates", tmp_path)["new"]["estimate"]


@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda p: p.write_bytes(b"\xff\xd8")]
)
def test_training_names_a_lost_photograph_and_goes_on(practice_collection, damage):
    collection = practice_collection
    key, [page, *_] = next(iter(collection.read(pages_of, None).items()))
    path = image_path(collection, page.image_hash)
    content = path.read_bytes()
    damage(path)
    shutil.rmtree(cache_folder(collection))
    [reference] = [
        line.split()[2] for line in run(collection, "train").splitlines() if "damaged" in line
    ]
    case = open_charter(collection, OPERATOR, reference)
    assert (case.charter.id, Caveat.LOST_IMAGE in case.estimate.caveats) == (key, True)
    assert "missing or damaged" in report_html(case, OPERATOR)
    path.write_bytes(content)
    refresh_estimates(collection)
    assert not collection.read(with_caveat, Caveat.LOST_IMAGE)
