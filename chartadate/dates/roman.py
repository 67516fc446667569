"""Roman numerals."""

from itertools import zip_longest

_VALUES = {"i": 1, "j": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}


def roman_value(letters: str) -> int:
    """The value of a lower-case numeral. Scribes' forms such as "iiij" are as good as "iv"."""
    values = [_VALUES[letter] for letter in letters]
    pairs = zip_longest(values, values[1:], fillvalue=0)
    return sum(-value if value < following else value for value, following in pairs)
