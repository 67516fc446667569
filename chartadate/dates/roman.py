"""Roman numerals."""

from itertools import zip_longest

_VALUES = {"i": 1, "j": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def roman_value(letters: str) -> int:
    """The value of a lower-case numeral. Scribes' forms such as "iiij" are as good as "iv"."""
    values = [_VALUES[letter] for letter in letters]
    pairs = zip_longest(values, values[1:], fillvalue=0)
    return sum(-value if value < following else value for value, following in pairs)


def roman_numeral(year: int) -> str:
    numeral = ""
    for value, letters in _NUMERALS:
        times, year = divmod(year, value)
        numeral += letters * times
    return numeral
