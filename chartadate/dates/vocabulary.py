"""The words that catalogues use in dates, in lower case and without accents."""

import re
from enum import StrEnum


class Kind(StrEnum):
    """A token's part in a date. Each is one character, so that patterns can match a date."""

    YEAR = "Y"
    PERIOD = "P"  # a century or a decade
    NUMBER = "d"  # a day, or the short end of a range
    SEASON = "M"  # a month, a feast or another time of year
    PART = "p"  # early, late, 3/4
    DIVISION = "h"  # half, quarter
    CENTURY = "C"
    BEFORE = "<"
    AFTER = ">"
    NOT = "!"
    ABOUT = "~"
    DOUBT = "?"
    TO = "-"
    OR = "|"
    OPEN = "("
    CLOSE = ")"
    STOP = "."
    UNDATED = "U"
    OLD_STYLE = "O"  # the year began at Easter or in March
    FILLER = " "
    UNKNOWN = "x"


KINDS = {
    word: kind
    for kind, words in {
        Kind.BEFORE: "before bef by earlier ante antea vor fruher spatestens avant fore for før"
        " forr fyrir innan inden innen senest seinest senast tidligere tidigare voor antes"
        " pre prima entro przed najpozniej pred nejpozdeji zuvor davor vorher anterieur"
        " anterieure anterieurement anterior anteriore ant tidl",
        Kind.AFTER: "after aft since later post postea nach seit spater fruhestens apres depuis"
        " efter eft etter eftir tidligst tidigast senere seinere senare na depois despues dopo"
        " ab apos od po najwczesniej nejdrive danach darauf herefter derefter nachher ap posterieur"
        " posterieure posterieurement posterior posteriore sen",
        Kind.NOT: "not no non nicht pas ikke ikkje inte ej icke niet",
        Kind.ABOUT: "c ca cca circa circ circiter about around approx approximately um etwa gegen"
        " vers environ env omkr omkring omtr omtrent o ved cirka ungefar omstreeks rond hacia cerca"
        " verso probably prob perhaps possibly wohl vermutlich trolig troligen sannolikt antagelig"
        " ok około kolem okolo asi zapewne wahrscheinlich vielleicht probablement"
        " vraisemblablement probabilmente forse intorno probablemente quizas waarschijnlijk"
        " formentlig muligvis kanskje kanske",
        Kind.TO: "to till until bis til a au x do",
        Kind.OR: "or and oder und ou et vel aut eller ell el og och dvs en lub nebo bzw oppure",
        Kind.CENTURY: "century centuries cent s saec saeculum saeculi sec secolo siglo seculo"
        " siecle siecles jh jhd jhdt jahrh jahrhundert jahrhunderts arh arhundre arhundrede"
        " arhundradet aarh aarhundrede eeuw w wiek wieku stol stoleti",
        Kind.UNDATED: "undated unknown none udat udateret udatert odat odaterat odaterad undatiert"
        " ongedateerd unbekannt inconnue",
        Kind.FILLER: "the of in on from between than year anno domini ad ce dated shortly soon"
        " just terminus quem inter im am des der den zwischen jahr kurz bald le la de du d an"
        " entre peu af av i ar aar aaret aret mellem mellom mellan mell fra fran kort lige like"
        " strax straks nest var tussen uvis ukjendt ukjent forskj"
        " die del il r rok roku dem jahre jahres annee ao les mois month unmittelbar"
        " umiddelbart immediately bien mais but plutot",
    }.items()
    for word in words.split()
}

# Where in a century or a decade a word points, in per cent of it.
PARTS = {
    word: shares
    for shares, words in {
        (0, 30): "early beginning start ineunte init anfang anf beginn fruhes debut beg begynd"
        " begyndelsen begynnelsen borjan tidlig tidigt begin inizio principios inicio pocz"
        " poczatek poc pocatek",
        (
            35,
            65,
        ): "med mid middle medio mitte milieu midt midten mitt mitten midden mediados meados",
        (70, 100): "ex late end exeunte ende spates fin fine slutn slutningen slutten slut slutet"
        " sent sidst utgangen eind finales final kon koniec konec",
    }.items()
    for word in words.split()
}

DIVISIONS = {
    word: pieces
    for pieces, words in {
        2: "half halfte h moitie halvd halvdel halva halft halften halvar helft mitad meta"
        " metade poł połowa pol polovina",
        3: "third drittel tiers tredjedel",
        4: "quarter viertel quart fjerdedel fjerdel fjardedel kwart",
        10: "decade jahrzehnt decennie",
    }.items()
    for word in words.split()
}

LAST = -1
ORDINALS = {
    word: number
    for number, words in {
        1: "first ier ler erste erstes ersten premier premiere forste første forsta forra eerste"
        " primera primeira",
        2: "second zweite zweites zweiten seconde deuxieme andre andra anden annen annet tweede"
        " seconda segunda",
        3: "dritte drittes troisieme tredje derde",
        4: "fourth vierte viertes quatrieme fjerde fjarde",
        LAST: "last letzte letztes dernier derniere siste sidste sista laatste",
    }.items()
    for word in words.split()
} | {
    word: number
    for number, word in enumerate(
        "eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth".split(), 8
    )
}

# The words with which a day is named after a feast.
DAY_NAME = re.compile(
    r"""(?:mon|tues|wednes|thurs|fri|satur|sun)day|eve|morrow|feast|octave|vigil(?:ia|e)?
    |(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|veille|lendemain|fete
    |(?:mon|diens|donners|frei|sams|sonn)tags?|mittwochs?|sonnabends?
    |(?:ma+n|tirs|tis|ons|tors|fre|l[oø]r|s[oø]n|dins|woens|donder|vrij|zater|zon)dag(?:en)?
    |feria|dominica|sabbato|crastino|festo|(?:lune|marte|mercole|giove|vener)di|sabato|domenica
    |lunes|martes|miercoles|jueves|viernes|sabado|domingo""",
    re.VERBOSE,
)
# How the words for a copy begin. Its date is not the charter's.
COPY = re.compile("vidim|[ck]op[iy]|abschr|a[fv]skr|trans[su]|inspex|insert|traslad|confirm")

SEASON = re.compile(
    DAY_NAME.pattern
    + r"""|janv|(?:sept|nov|de[cz])emb?|octob|(?:ma[ir]t?i|iu[nl]i|ju[nl]i|august)(?:as|i|o)
    |(?:[ij]an|febr)uarias|(?:jan|ian|f[eo][bv]|mar[cstz]|maer|maart|a[pbv]r|ju[nl]|iu[nl]|jui|aug|sep|o[ck]t|no[vb]
        |de[cz]|desem)(?:[a-z]*(?:r|ry|re|ris|ii|ij|ius|is|[ei]ro|[io]|us|ust|[hlnstyz]|e))?
    |mar|ma[ijy]o?|maii|maij|mei|aout|ago(?:sto)?|enero|gen(?:naio)?|maggio|giugno|luglio
    |(?:sett?|ott|out|dici?)[a-z]*(?:bre|bro)|maja|marca
    |(?:stycz|lut|kwie[ct]|czerw|lip(?:ie)?c|sierp|wrzes|pazdz|listopad|grud)[a-z]{0,7}
    |(?:led|unor|brez|dub|kvet|cerv|srp|rij)(?:en|na|a|enec|ence)?|zari|prosin(?:ec|ce)
    |[ck]al(?:end(?:as|is|ae|es|en|e|s)?)?|kl|id(?:us|ibus|es|en|i)?|non(?:as|is|ae|es|en)|prid(?:ie)?
    |(?:fruh|spat|hoch)(?:sommer|herbst|winter)|fruhjahrs[a-z]+|jahres(?:anfang|beginn|mitte|ende)
    |jahreshalfte|(?:for|efter|halv)a+r(?:et)?|pentecote|careme|toussaint|pascha
    |spring|summer|autumn|winter|lent|easter|christmas|pentecost|whitsun|michaelmas
    |fruhjahr|fruhling|herbst|ostern|pfingsten|weihnachten|printemps|ete|automne|hiver|paques|noel
    |(?:va+r|somm[ae]r|h[oø]st|vinter|jul|fast|pa+sk|pin[dg]?s)(?:en|n|e)|somm[ae]r|h[oø]st|vinter
    |frue|himmelf[a-z]*|[a-zø]*(?:dag|dage|dagen|messe|massa|aften|day|tag)""",
    re.VERBOSE,
)
