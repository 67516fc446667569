"""Latin grants whose formulae, names and spellings drift over the years."""

import math
import random
import re

FIRST_YEAR, LAST_YEAR = 1180, 1480

# Each clause lists its wordings in the order in which they come into fashion.
CLAUSES = (
    (
        "In nomine sancte et indiuidue trinitatis.",
        "Omnibus sancte matris ecclesie filiis {donor} eternam in domino salutem.",
        "Omnibus presens scriptum uisuris uel audituris {donor} salutem in domino.",
        "Uniuersis presentes literas inspecturis {donor} salutem in domino sempiternam.",
        "Omnibus ad quos presentes litere peruenerint {donor} armiger salutem.",
    ),
    (
        "Ne ea que geruntur in tempore labantur cum tempore scripto solent perhennari.",
        "Quoniam labilis est hominum memoria notum sit tam presentibus quam futuris.",
        "Nouerit uniuersitas uestra quod nichil michi in hac donatione retinui.",
        "Tenore presentium notum facio presentibus et futuris.",
        "Recognosco publice per presentes matura deliberatione prehabita.",
    ),
    (
        "Ego pro salute anime mee dedi deo et fratribus de {place} {land} in puram elemosinam",
        "Dedi et concessi et hac carta mea confirmaui ecclesie de {place} {land}",
        "Contuli et assignaui monasterio de {place} {land} cum consensu heredum meorum",
        "Uendidi et resignaui discreto uiro {buyer} de {place} {land} pro {sum} marcis",
        "Dimisi et impignoraui honesto uiro {buyer} de {place} {land} pro {sum} florenis",
    ),
    (
        "a uia de {field} usque ad {field} et inde per {field} usque ad {field}",
        "inter {field} et {field} iuxta {field}",
        "in campis de {field} et {field} prope {field} uersus {field}",
    ),
    (
        "libere et quiete ab omni seculari exactione.",
        "in bosco et plano in pratis et pascuis in aquis et molendinis.",
        "cum omnibus pertinentiis suis iure perpetuo possidendam.",
        "cum agris pratis siluis piscariis et ceteris attinentiis nullis exceptis.",
    ),
    (
        "Si quis hoc infringere presumpserit anathema sit.",
        "Et ego et heredes mei warantizabimus contra omnes homines.",
        "Renuntio omni exceptioni et auxilio iuris canonici et ciuilis.",
        "Obligo me et heredes meos ad appropriandum ab impetitione quorumcumque.",
    ),
    (
        "Hiis testibus {witness} et {witness} et multis aliis.",
        "Ut hoc ratum permaneat sigilli mei munimine roboraui coram {witness}.",
        "In cuius rei testimonium sigillum meum presentibus est appensum coram {witness}.",
        "In quorum euidentiam firmiorem sigilla nostra sunt appensa presente {witness}.",
    ),
)
# Stems of the second declension, again from early to late.
NAMES = """
    Osbert Radulf Godefrid Ranulf Walter Gilbert Robert Ricard Willelm Henric Petr Martin Nicola
    Iacob Laurenti Eric Georgi Christofor
""".split()
PLACES = ("Alba Ripa", "Campo Florido", "Fonte Claro", "Monte Sereno", "Ponte Nouo", "Ualle Uiridi")
LANDS = (
    "unam carucatam terre",
    "duas bouatas terre",
    "totum pratum meum",
    "unum mesuagium cum gardino",
    "curiam meam iuxta pontem",
    "omnia bona mea",
)
# Field names and bynames are put together from these, so that no two charters are alike.
NAME_STARTS = """
    Al Bar Brad Cal Dun El Gar Hal Hol Lang Mer Nor Ram Sal Stan Tor Wal Win
""".split()
NAME_MIDDLES = ("", "", "e", "en", "er", "ing", "is", "le")
NAME_ENDS = """
    berg broc burn croft dal feld ford ham holm land mor sted ton torp wic
""".split()
SUMS = ("tribus", "quinque", "septem", "decem", "duodecim", "uiginti")
# A spelling, what replaces it, and the year by which half of the scribes have changed.
SPELLING_CHANGES = (
    (r"ti(?=[aeiou])", "ci", 1270),
    (r"mn", "mpn", 1300),
    (r"\bliter", "litter", 1400),
    (r"\bu(?=[aeiou])", "v", 1350),
    (r"ii\b", "ij", 1330),
    (r"\bU", "V", 1290),
    (r"cumque", "cunque", 1430),
)


def progress_of(year: float) -> float:
    """How far through the period a year is, from 0 to 1."""
    return (year - FIRST_YEAR) / (LAST_YEAR - FIRST_YEAR)


def compose(year: int, rng: random.Random) -> str:
    """The text of one grant, without a dating clause."""

    def in_fashion(options: "tuple[str, ...] | list[str]", looseness: float) -> str:
        position = math.floor(rng.gauss(progress_of(year), looseness) * len(options))
        return options[min(max(position, 0), len(options) - 1)]

    def field() -> str:
        return rng.choice(NAME_STARTS) + rng.choice(NAME_MIDDLES) + rng.choice(NAME_ENDS)

    fillers = {
        "field": field,
        "donor": lambda: f"{in_fashion(NAMES, 0.15)}us de {field()}",
        "buyer": lambda: f"{in_fashion(NAMES, 0.15)}o",
        "witness": lambda: f"{in_fashion(NAMES, 0.1)}o de {field()}",
        "place": lambda: rng.choice(PLACES),
        "land": lambda: in_fashion(LANDS, 0.3),
        "sum": lambda: rng.choice(SUMS),
    }
    text = " ".join(in_fashion(wordings, 0.1) for wordings in CLAUSES)
    text = re.sub(r"\{(\w+)\}", lambda slot: fillers[slot[1]](), text)
    for old, new, halfway in SPELLING_CHANGES:
        if rng.gauss(year, 25) > halfway:
            text = re.sub(old, new, text)
    return text
