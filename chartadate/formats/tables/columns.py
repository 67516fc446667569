"""The names that catalogues give their columns, in the languages of their archives."""

from collections.abc import Mapping, Sequence
from itertools import product

from chartadate.formats.records import FormatError
from chartadate.formats.tables.sheets import column_key

# For each field, the likeliest name first.
NAMES = {
    "id": "id, charter id, document id, identifier, idno, reference, ref, signatur, signature, "
    "signum, shelfmark, cote, call number, number, no, nr, nummer, numero, charter, urkunde, "
    "signatura, sygnatura, segnatura, cota, inventarisnummer, num, n, uid, uuid",
    "date": "date, dating, charter date, date of issue, issue date, datum, datering, datierung, "
    "ausstellungsdatum, laufzeit, datation, datazione, datace, dato, fecha, data, "
    "year, jahr, år, année, anno, año, jaar, rok",
    "text": "text, transcription, transcript, full text, charter text, tenor, transkription, "
    "volltext, tekst, texte, texto, testo, brevtext, transcriptie, trascrizione, transcripción, "
    "transcrição, transkrypcja, přepis",
    "image": "image, images, image file, image files, image path, image url, scan, scans, photo, "
    "photograph, picture, bild, bilder, bilde, afbeelding, immagine, imagen, imagem, skan, "
    "file name, file, manifest, iiif, iiif manifest",
    "language": "language, lang, sprache, språk, sprog, langue, lingua, idioma, taal, język, jazyk",
    "place": "place, place of issue, issued at, ort, ausstellungsort, utfärdandeort, sted, lieu, "
    "plaats, luogo, lugar, miejsce, místo",
    "hand": "hand, scribe, schreiber, skrivare, skriver, scripteur",
    "group": "group, gruppe, grupp, groupe",
    "tradition": "tradition, transmission, überlieferung",
    "year_min": "year min, not before, year from, from year, date from, start year, earliest, "
    "earliest year, min year, terminus post quem",
    "year_max": "year max, not after, year to, to year, date to, end year, latest, "
    "latest year, max year, terminus ante quem",
}
_CHARTER = "charter document doc deed act acte charte urkunde urkunden regest brev documento"
_TIME = "date year datum datierung jahr annee dato ar jaar fecha ano data anno"
# Other names are a word of each of two kinds, in either order: "start_date", "N° de l'acte".
PAIRS = {
    "id": (
        f"{_CHARTER} record item inventory inv catalogue",
        "id no nr n number nummer numero ref",
    ),
    "date": (_TIME, f"{_CHARTER} string str text texte display label written aswritten orig range"),
    "year_min": (_TIME, "start begin from earliest min von anfang beginn debut fra van inicio"),
    "year_max": (_TIME, "end to until latest max bis ende fin til slut tot eind final"),
}
_LINKS = ("", "s", "of", "d", "de", "del", "dela", "du", "der")


def _keys(field: str) -> list[str]:
    pairs = list(product(*map(str.split, PAIRS.get(field, ("", "")))))
    return [
        *map(column_key, NAMES[field].split(",")),
        *(link.join(words) for link in _LINKS for pair in pairs for words in (pair, pair[::-1])),
    ]


KEYS = {field: _keys(field) for field in NAMES}
FIELD_OF_KEY = {key: field for field, keys in KEYS.items() for key in keys}


def is_known(name: str) -> bool:
    return column_key(name) in FIELD_OF_KEY


def match_columns(columns: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The column for each field. `chosen` overrules the usual names; "" there means none."""
    by_key = {column_key(name): name for name in reversed(columns)}
    matched = {}
    for field, name in chosen.items():
        if field not in KEYS:
            raise FormatError(f"There is no field '{field}'. The fields are {', '.join(KEYS)}.")
        if name and name not in columns and column_key(name) not in by_key:
            raise FormatError(f"There is no column '{name}'. {list_columns(columns)}")
        if name:
            matched[field] = name if name in columns else by_key[column_key(name)]
    for field, keys in KEYS.items():
        free = [
            by_key[key] for key in keys if key in by_key and by_key[key] not in matched.values()
        ]
        if free and field not in chosen:
            matched[field] = free[0]
    return matched


def list_columns(columns: Sequence[str]) -> str:
    shown = ", ".join(f"'{name[:40]}'" for name in columns[:25])
    return f"The columns are {shown}{', ...' if len(columns) > 25 else ''}."
