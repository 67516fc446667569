import contextlib
import csv
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, column_parser, parse_date

SPELLINGS = {
    (1375, 1375): "1375|1375-02-04|4.2.1375|4/2/1375|2/14/1375|13750204|13750000|13759999"
    "|26 Oktbr. 1375.|1375. 8. juni|MCCCLXXV|m.ccc.lxxv|1375.0|1375,0|13750204.0|1375-02|02/1375"
    "|1375-02-04 00:00:00|1375-02-04T12:30:00Z|1375-00-00|1375-XX-XX|4. II. 1375|4th May 1375"
    "|May 4, 1375|1375 Mai 17|1375, août|1er février 1375|AD 1375|anno 1375|in 1375|early 1375"
    "|c. 25 Juli 1375|[Oktbr?] 1375|[för 16 Decbr.] 1375|1375 (before August)|Bergen, 4 May 1375"
    "|1375. Bergen|1375 (Bergen)|13750204; förfalskning| 1375\u00a0|１３７５|Easter 1375|1375/02"
    "|4 de março de 1375|3. März 1375|4 December 1375|4 maart 1375|1375 July 4|4 juillet 1375"
    "|1375 Mai 3, Wien|1375, enero, 5. Burgos|1375 III 12|12 X 1375|1375 X 5|12.III.1375 r.|1375 X"
    "|1375. X. 15.|1375-IV-15|5 października 1375|12. března 1375|1375 gennaio 5|1375 12/5"
    "|3/5 1375|5 de diciembre de 1375|1375 02 03|A.D. 1375|1375 d.C.|1375 n. Chr.|1375 (n. st.)"
    "|3 May 1375 (49 Edw. III)|iii kal. Jan. 1375",
    (1300, 1300): "1300-02-29|MCCC",
    (950, 950): "950|0950-03-01",
    (1066, 1087): "1066x1087|1066 × 1087|1066 X 1087|1066 to 1087|between 1066 and 1087"
    "|after 1066, before 1087|before 1087 and after 1066|1066-01-05/1087-09-09|[1066..1087]"
    "|1066-01/1087-09"
    "|10660105-10870909|1066-87|[1066-1087]. — Entre Touillon et Lucenay"
    "|from 1066 until 1087|od 1066 do 1087",
    (1277, 1303): "[1277–1303]",
    (1035, 1036): "1035/6|1035/36|1035 or 1036",
    (1301, 1302): "1301–02|1301/02|1301-2|[1301-02]|1301/2 March 3|1301/02, Jan. 5|1301/2 March"
    "|1301-2 Jan 5|1301 x 2",
    (1399, 1400): "1399/1400|1399/00|1399/0",
    (1358, 1359): "Aug. 1358 - Aug. 1359|9. august 1358-24. august 1359",
    (1192, 1218): "[1192 ... vers 1203 ... 1218]",
    (1080, 1089): "1080s|108X|[108-]|108?|1080's|1080er Jahre|1080-talet|1080-årene",
    (1301, 1400): "s. xiv|14th century|XIVe siècle|14. Jh.|saec. XIV|14th c.|XIVe s.|siglo XIV"
    "|fourteenth century|in the 14th century|au XIVe siècle|14de eeuw|14th-century|XIVᵉ siècle"
    "|XIV w.|14. století|XIV° siècle",
    (901, 1000): "s. x",
    (1300, 1399): "1300-talet|1300-tallet|13XX|13--|1300s",
    (1301, 1330): "s. xiv in.|early 14th century|Anfang 14. Jh.|début du XIVe siècle",
    (1336, 1365): "s. xiv med.|mid-14th century|Mitte des 14. Jahrhunderts",
    (1371, 1400): "s. xiv ex.|late 14th century|fin XIVe s.",
    (1301, 1350): "s. xiv 1/2|s. xiv¹|first half of the 14th century|1re moitié du XIVe siècle"
    "|1. H. 14. Jh.|s. xiv ½|sec. XIV, prima metà|1. poł. XIV w.",
    (1351, 1375): "s. xiv 3/4|third quarter of the 14th century|3. Viertel 14. Jh.|s. xiv (3/4)",
    (1376, 1400): "last quarter of the fourteenth century",
    (1350, 1399): "2. halvdel av 1300-tallet|1300-talets senare hälft",
    (1201, 1400): "s. xiii/xiv|13th-14th century|13./14. Jh.",
    (1271, 1330): "s. xiii ex.-xiv in.|late 13th or early 14th century",
    (1336, 1400): "s. xiv med.-ex.|mid to late 14th century",
    (1410, 1430): "c. 1420|um 1420|vers 1420|omkr. 1420|o. 1420|1420?|1420~|ca.1420|c1420|~1420"
    "|[ca.] 1420|1420 (?)|1420 ca.|1420; odat.; omkring 1420|1420 ± 10|1420+-10|1420 +/- 10 years"
    "|ok. 1420|1420 (Około)|kolem r. 1420",
    (1365, 1385): "c. 1370-80",
    (None, 1400): "before 1400|ante 1400|vor 1400|avant 1400|av. 1400|före 1400|før 11 juni 1400"
    "|not after 1400|not later than 1400|1400 or earlier|../1400|<1400|bis 1400|senest 1400"
    "|1400, terminus ad quem|14000000; före 1400|przed 1400|1400 (Před)|prima del 1400"
    "|do 1400|?-1400|1400 av.|pre-1400|5 May 1400, nejpozději",
    (1319, None): "after 1319|post 1319|nach 1319|après 1319|etter 1319|not before 1319|1319/.."
    "|nicht vor 1319|1319-|00000000; efter 13190202(?)|1319 or later|terminus post quem 1319"
    "|1319–?|[1319-?]|po 1319",
}


@pytest.mark.parametrize(("ends", "spellings"), SPELLINGS.items())
def test_spellings(ends, spellings):
    for spelling in spellings.split("|"):
        assert parse_date(spelling) == YearRange(*ends), spelling


@pytest.mark.parametrize(
    "text", "| |undated|s.d.|n.d.|0|0.0|00000000|99999999|0000-00-00|o. J.|[udat.]|?|-".split("|")
)
def test_undated(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    "text",
    "soon|4 May|4.2.75|14|xiv|13750|45000|1400-1350|1375-13|1375-13-01|13011400|1375-02-45"
    "|1301-02|1399-02|1305 X 15|1310-12 May|ennen 1400|not 1400|1375 (copy of 1450)"
    "|750 BC|750, A.H.|Era 1310|a. 1400"
    "|17 Juni 1412 (19?)|21 Januar 1529 fra 396a]|after 1400, before 1300|s. xiv 4/3|century"
    "|early|1375 12|1350 ± 5000|=1+1|12 Edward III".split("|"),
)
def test_what_cannot_be_read_is_refused_by_name(text):
    with pytest.raises(DateError, match=re.escape(text)):
        parse_date(text)


def test_an_overlong_cell_is_refused():
    with pytest.raises(DateError, match="too long"):
        parse_date("1375 " * 1000)


def test_the_column_settles_a_spelling_with_two_readings():
    assert column_parser(["1301-02", "1318-21", "1400"])("1301-02") == YearRange(1301, 1302)
    for month in ("1375-02", "1375-02-04"):
        assert column_parser(["1301-02", month])("1301-02") == YearRange(1301, 1301)
    assert column_parser(["1305 X 15", "1310 II 3"])("1305 X 15") == YearRange(1305, 1305)
    assert column_parser(["1305 X 15", "1318-21"])("1305 X 15") == YearRange(1305, 1315)
    for undecided in (["1301-02", "1400"], ["1318-21", "1375-02"]):
        with pytest.raises(DateError, match="month of 1301 or the years 1301–1302"):
            column_parser(undecided)("1301-02")


@given(st.integers(500, 1500), st.integers(0, 500))
def test_a_range_reads_back_as_it_is_shown(low, width):
    for years in (YearRange(low, low + width), YearRange(low, None), YearRange(None, low)):
        assert parse_date(str(years)) == years


PIECES = re.findall(r"\w+|.", "".join(SPELLINGS.values()))


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(DateError):
        years = parse_date(text)
        assert years is None or 290 <= (years.low or years.high) <= 2110


def test_the_manual_tells_the_truth():
    manual = (Path(__file__).parents[2] / "docs" / "dates.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", manual, re.MULTILINE)
    assert len(rows) > 15
    for written, years in rows:
        for spelling in re.findall("`(.*?)`", written):
            assert str(parse_date(spelling) or "undated") == years, spelling


def test_norwegian_editors_dates(shared_data):
    with (shared_data / "norway" / "date-spellings.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    read = 0
    for row in rows:
        with contextlib.suppress(DateError):
            years = parse_date(row["date"])
            assert years == expected(row, years), row
            read += 1
    assert read >= 0.98 * len(rows)


def expected(row, years):
    """The source's years, except where it ignores something that the editor wrote."""
    written, source = row["date"].lower(), YearRange(int(row["year_min"]), int(row["year_max"]))
    if written == "[2. halvdel av 1500-tallet.]":
        return YearRange(1550, 1599)
    if not years.closed:
        if re.search(r"f[öø]r|sei?nest|tidligere", written):
            return YearRange(None, source.high)
        return YearRange(source.low, None) if re.search("e[ft]t|tidligst", written) else source
    if short := re.search(r"(\d\d)\d\d ?- ?(\d\d)\b(?!\.? \w)", written):
        source = YearRange(source.low, max(source.high, int(short[1] + short[2])))
    vague = re.search(r"\?|\b(ca?|ved|om[kt]r\w*)\b", written)
    holds = 0 <= source.low - years.low <= 10 and 0 <= years.high - source.high <= 10
    return years if vague and holds else source
