"""Numbers written as words, in the languages and the loose spelling of charters."""

import re
from itertools import product

from chartadate.text.spelling import skeleton

# Spellings that `skeleton` makes alike are listed once. Ordinals are cardinals with an ending,
# so only their irregular stems appear.
_VERNACULAR = {
    1: "ein en et eit een one first fyrst først frst fyst erst eerst un ung prem premier primer"
    " primeir hum huum ain ains eins",
    2: "tu tva tve tvo to tveir tvau tveim annar andern annat annet andr ander adr odr audr annen"
    " zwei zwe zwo zwai twee twei twene second segund deux deus dous dois dos duas due",
    3: "þri þriug þre þrir þrim þriu þridi þredi drei dri dre drie dry derd dord drud third trois"
    " troys tiers tres tercer terceir driu dreu dritten",
    4: "fior fir fiar fiur fiær fiugur fiogur fiogr fiør fær vier ver veer four quatre quatr quart"
    " quatro fowr vierten",
    5: "fim fem fim fin funf fumf vunf vif vijf fif five cinq cinc cinqu chiunc quint cinco"
    " funften",
    6: "sex seks sechs ses zes sæt siæt set siet six sis sixt seis sei",
    7: "siau siu sio seau seiau siev syv sia sea sieben siben sibn sib seven soven zeven sept siept"
    " siebenten sibenten",
    8: "atta att otte ott acht achten eight huit uit oit oito ocho",
    9: "niu nio ni nigi neun newn negen nine nin neuf nuef neuv neufv nove nueve nun"
    " neunten nunten niun",
    10: "tigir tigi tiu tio ti zehn zehen czen tein teyn tien ten dix dis dez diez dieci",
    11: "ellif ellef ellof elluf ellip elliv ellev ellug ølluf øllif øllug øllyk elløf elf eilf elv"
    " eleven onze unze once ainlif einlif ailf undici",
    12: "tolf tolv zwolf zwelf twelf twolf twaalf twelve douze doze dodici",
    13: "treize treze trece tredici",
    14: "quatorze catorze catorce quattordici",
    15: "quinze quince quindici",
    16: "seize seze sedici",
    17: "diciassette dezessete dezassete diecisiete",
    18: "achzehen ahzehen diciotto dezoito dieciocho",
    19: "diciannove dezenove dezanove diecinueve",
    20: "tiugu tiugo tiuge tiufve tyve tive tuttug tyttug tyttuk tyttok tyktut tugtug tuttugu"
    " tiug zwanzig zwantzig zwenzig zwaintzig zweintzig zwentzig zweinzig twintig twintich"
    " twentich twentig twenty vingt vint vinte veinte veynte venti vins",
    30: "trente trinta treinta trenta tredive",
    40: "quarante quarente quaranta quarenta quorenta",
    50: "cinquante ciunquante chiunquante cinquanta cinquenta cinquoenta",
    60: "soixante soissante sexante seissante sissante sessanta sessenta sasenta threescore",
    70: "septante settanta setenta sateenta",
    80: "octante huitante oitenta ochenta ottanta quatrevingt quatrevint quatrevins"
    " tachtentich achtentich achtentig achzig ahzig fourscore",
    90: "nonante novanta noventa novaenta",
    100: "hundrad hundrat hundred hundret hundrit hundrod hundrot hundrud hundr hundert hunderd"
    " honderd hondert cent cens cento ciento",
    200: "duzentos dozientos doscientos duecento",
    300: "trezentos trezientos trescientos",
    400: "quatrocientos",
    500: "quinhentos quinientos",
    1000: "þusund þusand þusend þusind þusen þusant þusent þusundrad þusundrat þusandrad tausend"
    " tausent dusent dusend duisent duisend dusentich dusentech thousand mil",
}
# The forms that Germanic units take before "-teen" and "-ty".
_UNIT_STEMS = {
    3: "þre þri þret drei dreis dreu dreut dri dris driu drit dru der dor drut thir",
    4: "fior fiur fiugur fiugr figur fiogur fiør fiøra fyra fire fyri fyre vier veer four for",
    5: "fim fem femte fin funf vif vef fof fif",
    6: "sex seks sech sechs ses sos zes tses six",
    7: "siau siu sy søy seau seiau syv sieb sieben sib siben seven soven zeven tseven",
    8: "at atta otte acht tach eigh",
    9: "ni nigie niu nio neun nun niun negen tnegen nine",
}
_TEEN = "tan tian tean ten ton tein tien zehn zehen czehen"
_TY = "ti tia tio tiu tig tigi tigie tigir tik tug tuk tiugu tive tyve zig tzig czig sig tich"

_LATIN = {
    1: "prim un", 2: "secund du", 3: "terci terti tres trib", 4: "quart quatuor",
    5: "quint quinque", 6: "sext", 7: "septim septem septin seftim", 8: "octav octo",
    9: "non novem", 10: "decim decem",
    11: "undecim", 12: "duodecim", 13: "tredecim", 14: "quatuordecim",
    15: "quindecim", 16: "sedecim sexdecim", 20: "viginti", 30: "triginta", 40: "quadraginta",
    50: "quinquaginta", 60: "sexaginta", 70: "septuaginta", 80: "octoginta octuaginta",
    90: "nonaginta", 100: "centum", 200: "ducent", 300: "trecent", 400: "quadringent",
    500: "quingent quing", 1000: "millmo milmo mllo",
}  # fmt: skip
_LATIN_BEFORE_ESIMUS = {
    18: "duodevic", 19: "undevic", 20: "vic vig", 30: "tric trig trec", 40: "quadrag",
    50: "quinquag quinqueg", 60: "sexag", 70: "septuag septag septuai", 80: "octog octuag octoag",
    90: "nonag nonog", 100: "cent", 200: "ducent duocent", 300: "trecent tricent trescent tresent",
    400: "quadringent quadrigent quadragent quadrincent quatringent quatrigent"
    " quadringet quatuorcent quatercent", 500: "quingent quinquagent",
    600: "sescent sexcent", 700: "septingent", 800: "octingent", 900: "nongent noningent",
    1000: "mill",
}  # fmt: skip

_ENDING = re.compile(r"(?:[aeiou]?(?:n?[dt]|st|[gc]t)|i?es?m)?(?:[aeiou][nmrs]?|s|ae)?")
_JOINT = re.compile(r"(?:e?un[dt]t?e?|en(?:de?)?|and|o[cg]|et|[aeiou])?")
_LONGEST_NUMBER = 60


def _stems() -> dict[str, int]:
    listed = [*_VERNACULAR.items(), *_LATIN.items()]
    stems = {skeleton(stem): value for value, spellings in listed for stem in spellings.split()}
    for value, spellings in _LATIN_BEFORE_ESIMUS.items():
        for stem, ending in product(spellings.split(), ("esim", "isim", "ecim", "escim", "ikim")):
            stems[skeleton(stem + ending)] = value
    for unit, spellings in _UNIT_STEMS.items():
        for value, endings in ((unit * 10, _TY), (unit + 10, _TEEN)):
            for stem, ending in product(spellings.split(), endings.split()):
                stems.setdefault(skeleton(stem + ending), value)
    # French drops the e before an ordinal's ending: onze, onziesme.
    return {stem[:-1] + "i": v for stem, v in stems.items() if stem[-2:] == "se" and v > 10} | stems


_STEMS = _stems()
_BEGINNINGS = {stem[:length] for stem in _STEMS for length in range(1, len(stem) + 1)}


def word_values(bones: str) -> tuple[int, ...]:
    """The parts of the number whose skeleton is `bones`: (4, 100) for "firahundrat". Or none."""
    if bones[:2] not in _BEGINNINGS or len(bones) > _LONGEST_NUMBER:
        return ()
    values = _parts(bones, most=5)
    # Two small numbers in one word are a coincidence, as "et-to" is.
    return values if len(values) == 1 or max(values, default=0) >= 10 else ()


def _parts(bones: str, most: int) -> tuple[int, ...]:
    end = 1
    while end < len(bones) and bones[: end + 1] in _BEGINNINGS:
        end += 1
    lengths = [length for length in range(end, 1, -1) if bones[:length] in _STEMS]
    for length in lengths:
        value, rest = _STEMS[bones[:length]], bones[length:]
        if _ENDING.fullmatch(rest):
            return (value,)
        for joint in reversed(range(min(5, len(rest) - 1) if most > 1 else 0)):
            others = _parts(rest[joint:], most - 1) if _JOINT.fullmatch(rest, 0, joint) else ()
            # Only hundreds follow a number in the teens: "zesentwintich" is 6 and 20.
            if others and not (10 < value < 20 and others[0] < 100):
                return (value, *others)
    return ()
