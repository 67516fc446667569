import contextlib
import csv
import datetime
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


EDITORS = {
    (1142, 1142): "1142 – –|1142 - -|– – 1142|1142 Mai –|(1142 April) –|1142 – –, Mainz|1142.--.--"
    "|??.??.1142|1142-??-??|1142 / 11|1142 / 07 / 14|114(2) Mai 4|(11)42|1[14]2|11<4>2. 3. juni"
    "|12(13) Mai 1142|1142 Oktober (wohl Ende)|1142 (vor dem 5. Mai)|Mai 1142 (avant le 9)"
    "|1142 (Mai 25 oder kurz davor)|[1142. e. 4. maj]|1142 (n. 5. Mai)|d. 4. maj 1142|i. J. 1142"
    "|1142, 8 janv.|Novemb. 1142|1142 (Spätherbst)|A° 1142|l'an 1142|Mars 1142. Nouveau style"
    "|10 mars (6 des ides) 1142|20 mai (13 des cal. de juin) 1142|V kal. Maii 1142|X kl. Apr. 1142"
    "|a.d. III Non. Apr. 1142|pridie idus Martias 1142|xviiij kal. febr. 1142|1142, v. id. Mart."
    "|Montag nach Ostern 1142|1142 Montag nach Martini|Thursday before St. Martin's day, 1142"
    "|1142, le dimanche devant les Brandons|1142 (Martini, 11. November)|Paris, 1142|Castile, 1142"
    "|à Paris, 1142|Saint-Germain-en-Laye, mars 1142|Anagni. 26 avril 1142|1142 Mai 4 Wien"
    "|1142 Okt. 27 (am avende Simonis et Jude)",
    (1142, 1150): "1142 ‒ 1150|1142 ― 1150|1142−1150|1142﹣1150|1142--1150|1142 – – – 1150 – –"
    "|[1142. f. 9. juli - 1150. 2. april]|1142 nach Juni – 1150 vor April|p. 1142 a. 1150"
    "|1142 e 1150|1142 o 1150|1142 u. 1150|1142 à 1150|11[42-50]|1142-44. 1148-50",
    (1160, 1180): "v. 1170|V. 1170|u. 1170|h. 1170|Paris, vers 1170|11(7)0?",
    (None, 1170): "f. 1170|[f. 1170. 4. maj]|t.a.q. 1170|1170 au plus tard|antérieur à 1170|-1170",
    (1170, None): "e. 1170|p. 1170|ap. 1170|t.p.q. 1170|1170 at the earliest|Monday after 1170",
    (1221, 1231): "[1231, mai, ou peu avant.]|1231 or shortly before",
    (1231, 1241): "1231 el. kort efter",
    (1250, 1251): "1250 (v. st.)|Janvier 1250, v. s.|Mars 1250. Vieux style|1250 (O.S.)"
    "|1250 / 03 (a. st.)|1250 (v. st.) / 1251 (n. st.)|1250 (1251 n. st.)|1250, more veneto",
    (1301, 1330): "A. 14. Jh.",
    (1371, 1400): "E. 14. Jh.",
}
FOR_MACHINES = {
    (1250, 1250): "1250-05-04T23:20:30|1250-05-04T23:20:30-04|1250-05-04T23:20:30+04:30|1250-21"
    "|1250-34|1250-1X|1250-%06-11|1250-06-~01/1250-06-~20|1250-06-XX/1250-07-03|Y125E1|1250-W05-3"
    "|12500504T1200|1250-05-04/06-07|1250-05-04/P1D|1250-01-01/P1Y",
    (1250, 1260): "1250/1260-05|1250-02-01/1260|1250-21/1260-24|[1250,1252,1258..1260]"
    "|{1250,1260-12}|1250/P10Y|P10Y/1260|1250-12-20/P9Y1M|1250-05-04T10:00Z/1260-01-01T00:00Z",
    (1240, 1260): "1250?-06-11|1250-06~-11|1250-06-11%|?1250-06-~11|1250-06~|1250%",
    (1245, 1260): "1250-06~/1260",
    (1250, 1259): "125X-03-25|1255S3",
    (1200, 1299): "12XX-XX-XX|12XX-12-25|1250S2",
    (1205, 1295): "12X5",
    (1000, 1999): "1XXX-12",
    (1318, 1319): "1318-21/1319-05",
    (None, 1250): "../1250-05|/1250-04-12|[..1250-12-03]|{..1250}|unknown/1250|XXXX/1250",
    (1250, None): "1250-05/..|1250-04/|[1250-12..]|[1250-01,1250-02,1250-12..]|1250?/..|1250/open",
}


@pytest.mark.parametrize(
    ("ends", "spellings"), [*SPELLINGS.items(), *EDITORS.items(), *FOR_MACHINES.items()]
)
def test_spellings(ends, spellings):
    for spelling in spellings.split("|"):
        assert parse_date(spelling) == YearRange(*ends), spelling


@pytest.mark.parametrize(
    "text",
    "| |undated|s.d.|n.d.|0|0.0|00000000|99999999|0000-00-00|o. J.|[udat.]|?|-|XXXX-12-XX".split(
        "|"
    ),
)
def test_undated(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    "text",
    "soon|4 May|4.2.75|14|xiv|13750|45000|1400-1350|1375-13|1375-13-01|13011400|1375-02-45"
    "|1301-02|1399-02|1305 X 15|1310-12 May|ennen 1400|not 1400|1375 (copy of 1450)"
    "|750 BC|750, A.H.|Era 1310|a. 1400"
    "|17 Juni 1412 (19?)|21 Januar 1529 fra 396a]|after 1400, before 1300|s. xiv 4/3|century"
    "|early|1375 12|1350 ± 5000|=1+1|12 Edward III"
    "|l530|I530|4 mayo 1.530|1142 –|1142--|4 May 1142 –|1206 / 07|1206/11|1394-21|1260/1250-05"
    "|-0500|Y-17E7|Y170000002|n. 1170|d. 1170|[a. 1170]|v. 1170 Mai 4|1170 f.|e. 14th c.|U 1170"
    "|1244. Vidimus de 1290|1244 (1290)|1244 (15. Jh.)|Kopie, 1290|1410, Nachträge bis 1422"
    "|1250, stile pisano|1250 (Nativitätsstil)|1288, Spanische Ära|750 a.C.|[Ennen] 4 May 1400"
    "|4 May 1250, Paris, or later|1250. Oktober, eller siden|1250 Mai 4 (richtig 1251)".split("|"),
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


PIECES = re.findall(
    r"\w+|.", "".join([*SPELLINGS.values(), *EDITORS.values(), *FOR_MACHINES.values()])
)


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(DateError):
        years = parse_date(text)
        assert years is None or 290 <= (years.low or years.high) <= 2110


@given(
    st.dates(datetime.date(500, 1, 1), datetime.date(1600, 1, 1)),
    st.integers(0, 9999),
    st.sampled_from([4, 7, 10]),
    st.sampled_from(["{}/{}", "[{}..{}]", "{{{},{}}}"]),
)
def test_an_interval_of_any_precision_gives_its_years(start, days, length, form):
    end = start + datetime.timedelta(days)
    written = form.format(start.isoformat()[:length], end.isoformat())
    assert parse_date(written) == YearRange(start.year, end.year)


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
    assert read >= 712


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
