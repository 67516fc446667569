import csv
import re
import unicodedata
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.text.clause.stated_year import stated_year
from chartadate.text.plain import plain_text, plain_words

YEARS = [
    ("1375", 1375),
    ("1497o", 1497),
    ("Mº cccº lxxº quinto", 1375),
    ("M° CCCC° LXX° V°", 1475),
    ("mͦ cccͦ lxxvͦ", 1375),
    ("m cd xxxvii", 1437),
    ("m.cc.l.i", 1251),
    ("M D", 1500),
    ("m d vi", 1506),
    ("m c d x l", 1440),
    ("ⅯⅭⅭⅭⅬ", 1350),
    ("mocdoxloseptimo", 1447),
    ("mcdxcoctauo", 1498),
    ("mdvndecimo", 1511),
    ("m vetra ok ccc vetra ok tolf", 1312),
    ("mo ccco xco nono", 1399),
    ("xvc xxvten", 1525),
    ("mil iiijc lxx", 1470),
    ("M(illesim)o cc[c]o", 1300),
    ("millesimo trecentesimo septuagesimo quinto", 1375),
    ("millesimo quadrin-\ngentesimo vicesimo primo", 1421),
    ("millesimoducentesimoundecimo", 1211),
    ("þusund þriu hundrað sextigi ok fim", 1365),
    ("tusanda fyrahundradha oc oppa thet siette", 1406),
    ("twsinde femhundrede oc tolff", 1512),
    ("dreizehenhundert und im vierundzwanzigsten", 1324),
    ("dusent veerhundert vnde achte", 1408),
    ("duysent vijfhondert ende zesentwintich", 1526),
    ("mil trois cens quatre vingt et douze", 1392),
    ("mil quatre cens soixante dix", 1470),
    ("one thousand four hundred and twenty-five", 1425),
    ("mil e trezentos e oitenta", 1380),
    ("Mª CCª Lª", 1250),
    ("mil trois cenz quatre vinz et dis", 1390),
    ("mil CCCC IIIIxx dix neuf", 1499),
    ("mil CCC LX deux", 1362),
    ("mil deux cenz soissante et quinze", 1275),
    ("mil trois cens dis et set", 1317),
    ("one thousand five hundred threescore", 1560),
    ("dreuzehen hundert iar und darnach in dem vier und funfzigisten iar", 1354),
    ("zwelf hundert iar und in dem ahten und ahzigesten iare", 1288),
    ("vierzehen hundert und sechs und drissig jar", 1436),
    ("verteynhundert jar dar na in deme soven unde twintigesten jare", 1427),
    *(
        (f"tausent vierhundert und im {word} jar", 1403 + at)
        for at, word in enumerate(
            "dritten vierten fünfften sechsten sibenten achten neunten".split()
        )
    ),
    ("M CCC vier ende tseventich", 1374),
    ("dertienhondert sesse ende tnegentich", 1396),
    ("duizend driehonderd en vijftig", 1350),
    ("mille duecento ottanta", 1280),
]


@pytest.mark.parametrize(("written", "year"), YEARS)
def test_a_year_in_any_spelling_is_read_and_leaves_the_same_text(written, year):
    text = f"Datum Bergis anno domini {written} nostro sub sigillo."
    assert plain_text(text) == "datum bergis anno domini nostro sub sigillo"
    stated = stated_year(text)
    assert stated.year == year
    assert text[stated.start : stated.end] == re.sub(" [ij]are?$", "", written)


@pytest.mark.parametrize(
    ("clause", "years"),
    [
        ("gort a {} are rikis vars", ["xiij", "i", "vi", "fimta", "tuttughta", "tuktunda"]),
        ("pontificatus nostri anno {}", ["decimo", "vjto", "3o", "ij", "vicesimo primo"]),
        ("anno regni regis Edwardi {}", ["quinto", "tricesimo secundo", "xxj"]),
        ("anno regni regis Edwardi filii regis Henrici {}", ["quinto", "vj", "ijdo", "xl"]),
        ("yere of the regne of kyng Henry after the conquest the {}", ["fyrst", "xxij", "vj"]),
        ("indictione {} epacta", ["prima", "vi", "xii"]),
        ("vierzehenhundert jar und im {} jar an", ["ersten", "ainczehendn", "xij"]),
        ("in the {} year of our reign", ["first", "twenty-third", "12th"]),
        ("de nostre regne le {}", ["quint", "onziesme", "xije"]),
        ("unsers reichs im {} jar", ["dritten", "achtzehenden"]),
        ("Anno etc. {} Joachim", ["xxiiijo", "vij", "28ten", "lo"]),
        ("anno {} die", ["m. occ. oxl", "moquadringentesimo", "modcononagesimo", "m occc"]),
        ("aar {} wort signet", ["mdxxxijovnder", "mcdxxxijovnder", "1532vnder"]),
    ],
)
def test_regnal_shortened_and_glued_years_leave_no_trace(clause, years):
    assert len({plain_text(clause.format(year)) for year in years}) == 1


@pytest.mark.parametrize(
    "text",
    [
        "vi vilium at i oc j vij mic dic mihi dux lux vix illi modo dom",
        "fyrsta pening ok øfsta ok alla þer j millium fyrnemdum",
        "don ximeno de xavier ad xanten",
        "milites census vnderthanen secundum carissimo die dominica",
        "dci dcto xpi xpo mdium xͥanos þæim ðe \uf1ac",
    ],
)
def test_the_scribes_words_stay(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("abbreviated", "expanded"),
    [
        ("ꝯfirmatū ꝑ ꝓuinciā teſtiū ⁊ & omnibꝫ", "confirmatum per prouinciam testium omnibus"),
        ("quoꝝ cunctꝭ quosqƺ ꝙ eiꝰ eiꝯ", "quorum cunctis quosque quod eius eius"),
        ("hˀtzog m\u033eci tēpus hād ꝛeꝺ", "hertzog merci tempus hand red"),
    ],
)
def test_signs_read_as_the_letters_that_they_usually_stand_for(abbreviated, expanded):
    assert plain_text(abbreviated) == expanded
    assert [word.plain for word in plain_words(abbreviated)] == expanded.split()


@pytest.mark.parametrize(
    "edited",
    [
        "Omnibus presens scriptum cernentibus, salutem på Dómino.",
        "OMNIBUS pre-\nsens scrip- tum cer¬\r\nnentibus; salutem på domino",
        "Omnibus pre=\nsens scrip- | tum cer-/nentibus salutem på domino",
        "Om(n)ibus [pre]sens [scriptum?] [...] *cernen|tibus salutem på domino",
        "Omnibus¹ presens2 scriptum[3] cernentibus (sic) ſalutem [fol. 12v] på domino",
        "Omnibus presens [Nu fölger Brev No. 427.] scriptum cernentibus salutem på domino. No. 62.",
        unicodedata.normalize("NFD", "omnibus presens scriptum cernentibus salutem på domino"),
    ],
)
def test_editors_habits_go(edited):
    assert plain_text(edited) == "omnibus presens scriptum cernentibus salutem på domino"


PIECES = [*"mcdxlvijo 1².-\n[]()İß\u0301\u00a0٣", "anno ", " et ", "hundert", "are rikis", "primo"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_words_and_text_agree_on_any_input(text):
    words = plain_words(text)
    assert [word.plain for word in words] == plain_text(text).split()
    ends = [end for word in words for end in (word.start, word.end)]
    assert ends == sorted(ends)
    assert not re.search(r"\d", plain_text(text))
    stated = stated_year(text)
    assert stated is None or 0 <= stated.start < stated.end <= len(text)


def test_words_point_into_the_text_as_typed():
    text = "Anno mccc, pre-\nsens [sic] Þor(ir)."
    assert [text[w.start : w.end] for w in plain_words(text)] == ["Anno", "pre-\nsens", "Þor(ir)"]


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("vidimus litteras anno domini mccc datas. Datum anno domini mcccl", 1350),
        ("Era de mil e trezentos e dez anos", 1272),
        ("anno domini mcdl j Oslo", 1450),
        ("anno domini mccclxx tercia feria", 1370),
        ("anno domini M CC L, VI idus maii", 1250),
        ("anno domini millesimo ducentesimo quinto, tercio kalendas maii", 1205),
        ("anno domini mcclvi idus maii", 1256),
        ("anno domini M CC L VI idus maii", None),
        ("l'an mil trois cens cinquante en la ville", 1350),
        ("l'an mil trois cens et chuinkante ou mois de mai", None),
        ("in the year MCCCLX to have and to hold", 1360),
        ("anno etc. xcix", None),
        ("a xiij are rikis vars", None),
        ("tausent gulden oder mcc mark", None),
    ],
)
def test_the_stated_year_is_the_charters_own(text, year):
    stated = stated_year(text)
    assert (stated and stated.year) == year


@pytest.fixture(scope="module")
def charters(shared_data):
    with (shared_data / "norway" / "charters.csv").open(encoding="utf-8", newline="") as file:
        return list(islice(csv.DictReader(file), 1500))


def test_real_clauses_moved_by_centuries_give_the_same_text(charters):
    moved = 0
    for charter in charters:
        text = charter["text"]
        if stated := stated_year(text):
            year = text[stated.start : stated.end]
            other = re.sub(r"(?i)cd|c{2,4}|(?<=m)d|(?<=m )d|^1\d", other_century, year, count=1)
            moved += other != year
            assert plain_text(text[: stated.start] + other + text[stated.end :]) == plain_text(text)
    assert moved > 800


def other_century(found):
    return "12" if found[0].isdigit() else "cccc" if found[0] == "ccc" else "ccc"


def test_stated_years_agree_with_the_catalogue(charters):
    pairs = [(stated_year(row["text"]), int(row["date"])) for row in charters]
    right = [stated.year == year for stated, year in pairs if stated]
    assert len(right) > 0.6 * len(charters)
    assert sum(right) > 0.95 * len(right)
