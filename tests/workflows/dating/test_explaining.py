import io
import random

import pytest
from PIL import Image

from chartadate.access.roles import OPERATOR, VISITOR
from chartadate.dates.ranges import YearRange
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.plots.posterior import posterior_figure
from chartadate.plots.word_use import word_use_figure
from chartadate.practice.charters import generate_charters
from chartadate.practice.wording import compose
from chartadate.store.charters import list_charters
from chartadate.store.desk.guesses import Shown, charters_seen
from chartadate.web.views.case_wording import coloured_stretches, remarks, verdict
from chartadate.web.views.report import report_html
from chartadate.workflows.archive import decisions
from chartadate.workflows.dating.cases import date_document, open_charter
from chartadate.workflows.dating.explaining import neighbours_of, pulls_of
from tests.support.people import make_account, publish


@pytest.fixture
def case(practice_collection):
    with practice_collection.reading() as db:
        whole = next(c for c in list_charters(db) if c.years and c.text_length and c.page_count)
    return open_charter(practice_collection, OPERATOR, whole.reference)


@pytest.fixture
def volunteer(practice_collection):
    return make_account(practice_collection, "Åse")


def new_text(year=1350, seed=0):
    return compose(year, random.Random(seed))


@pytest.mark.parametrize("seed", range(3))
def test_removing_late_words_dates_a_text_earlier_and_early_words_later(practice_collection, seed):
    whole = date_document(practice_collection, OPERATOR, new_text(seed=seed))
    pulls = sorted(pulls_of(whole), key=lambda pull: pull.years)

    def mean_without(removed):
        letters = list(whole.text)
        for pull in removed:
            letters[pull.start : pull.end] = " " * (pull.end - pull.start)
        shorter = date_document(practice_collection, OPERATOR, "".join(letters))
        return shorter.estimate.posterior.mean

    share = len(pulls) // 6
    mean = whole.estimate.posterior.mean
    assert mean_without(pulls[-share:]) + 3 < mean < mean_without(pulls[:share]) - 3


def test_colouring_keeps_every_character(practice_collection):
    text = f"<b>{new_text()}</b> ⁊c. fræ(n)dæ [...] testi-\nmonium &amp;\n anno 1350"
    case = date_document(practice_collection, OPERATOR, text)
    stretches = coloured_stretches(case, pulls_of(case), len(text))
    assert "".join(stretch[0] for stretch in stretches) == text
    assert {"word earlier", "word later", "stated"} <= {stretch[1] for stretch in stretches}


@pytest.mark.parametrize("kind", [LANGUAGE, IMAGE])
def test_similar_charters_are_others_and_seeing_them_is_noted(case, volunteer, kind):
    with pytest.raises(NotAllowedError):
        neighbours_of(case, volunteer, kind, 3)
    publish(case.collection)
    closest = {each.charter.id for each in neighbours_of(case, volunteer, kind, 3)}
    assert len(closest - {case.charter.id}) == 3
    with case.collection.reading() as db:
        assert charters_seen(db, volunteer.account_id, Shown.ANSWER) == closest


def test_any_mix_of_evidence_is_dated_and_nothing_is_kept(practice_collection, volunteer):
    record = next(each for each in generate_charters(9, seed=5) if each.text and each.date)
    scan, year = [("scan.jpg", record.images[0])], int(record.date)
    with practice_collection.reading() as db:
        before = list_charters(db)
    for given in {"text": record.text}, {"files": scan}, {"guess": f"{year - 20}-{year + 20}"}:
        case = date_document(practice_collection, volunteer, **given)
        assert abs(case.estimate.posterior.median - year) < 70
        assert case.charter is None
    assert remarks(case) == ["The estimate rests on guesswork alone."]
    with practice_collection.reading() as db:
        assert list_charters(db) == before


def shrunk(path):
    content = io.BytesIO()
    with Image.open(path) as picture:
        picture.resize((picture.width * 4 // 5, picture.height * 4 // 5)).save(content, "PNG")
    return content.getvalue()


def test_the_collections_own_charter_is_held_out_and_hidden_from_volunteers(case, volunteer):
    retyped = case.text.upper().replace("U", "V")[: len(case.text) * 2 // 3]
    for given in {"text": retyped}, {"files": [("page.png", shrunk(case.images[0]))]}:
        with pytest.raises(NotAllowedError, match="collection's own charters"):
            date_document(case.collection, volunteer, **given)
        assert date_document(case.collection, OPERATOR, **given).charter == case.charter
    again = date_document(
        case.collection, OPERATOR, case.text, [("a", case.images[0].read_bytes())]
    )
    assert again.estimate.posterior.mean == pytest.approx(case.estimate.posterior.mean, abs=3)


def test_a_volunteers_report_names_no_charter_and_no_use_over_time(practice_collection, volunteer):
    case = date_document(practice_collection, volunteer, new_text())
    hidden, shown = report_html(case, volunteer), report_html(case, OPERATOR)
    assert verdict(case) in hidden
    for giveaway in "practice-0", "dated texts":
        assert giveaway in shown
        assert giveaway not in hidden


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"text": " "}, "give an image, a text or a guess"),
        ({"text": "a" * 100_001}, "100,000 characters"),
        ({"guess": "olden days"}, "olden days"),
        ({"files": [("notes.jpg", b"not a picture")]}, "notes.jpg"),
    ],
)
def test_bad_documents_are_refused_by_name(practice_collection, given, message):
    with pytest.raises(ChartadateError, match=message):
        date_document(practice_collection, OPERATOR, **given)


def test_a_report_keeps_text_as_text_and_notes_to_archivists(case):
    collection, reference = case.collection, case.charter.reference
    decisions.confirm_date(collection, OPERATOR, case.charter, "<img src=x> my grounds")
    report = report_html(case, OPERATOR)
    assert "&lt;img src=x&gt; my grounds" in report
    assert f"Model {case.estimate.model.id} (default recipe)" in report
    with pytest.raises(NotAllowedError):
        open_charter(collection, VISITOR, reference)
    publish(collection)
    public = report_html(open_charter(collection, VISITOR, reference), VISITOR)
    assert "Date confirmed" in public
    assert "my grounds" not in public


def test_a_bound_far_outside_the_dated_years_still_gives_an_answer(case):
    decisions.set_bound(case.collection, OPERATOR, case.charter, "before 600")
    bounded = open_charter(case.collection, OPERATOR, case.charter.reference)
    assert 480 < bounded.estimate.years.year < 600
    assert bounded.estimate.years.likely.endswith("or earlier")
    assert "overrules the model" in report_html(bounded, OPERATOR)
    assert "Model alone" in [
        trace.name for trace in posterior_figure(bounded.estimate, None, None, False).data
    ]


def test_the_plot_reaches_a_distant_date_and_shades_the_intervals(case):
    figure = posterior_figure(case.estimate, YearRange(None, 900), 1700, False)
    low, high = figure.layout.xaxis.range
    assert low < 900 and high > 1700
    traces = {trace.name: trace for trace in figure.data}
    half = case.estimate.posterior.interval(0.5)
    shaded = traces[f"50%: {half}"].x
    assert (shaded[0], shaded[-1]) == (half.low - 0.5, half.high + 0.5)
    assert set(case.estimate.prediction.curves) - {LANGUAGE, IMAGE} < set(traces)


def test_word_use_is_a_share_of_each_period():
    [bars] = word_use_figure([(1301, 30, 3), (1304, 10, 7), (1312, 50, 0)]).data
    assert (bars.x, bars.y) == ((1302.5, 1312.5), (0.25, 0))
    assert bars.hovertext[0] == "1300–1304: 10 of 40 charters"
