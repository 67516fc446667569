"""What makes a name or a password acceptable, and how passwords are kept."""

import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from chartadate.errors import ChartadateError

LONGEST_NAME = 60
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 200
# Needed to spell names in Persian and Indic scripts.
JOINERS = "\u200c\u200d"

# OWASP's Argon2id profile: light enough that a roomful can sign up at once on a small server.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_hashing = threading.Semaphore(2)


def clean_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not any(character.isalnum() for character in name):
        raise ChartadateError("Please give a name with at least one letter or digit.")
    if len(name) > LONGEST_NAME:
        raise ChartadateError(f"A name can have at most {LONGEST_NAME} characters.")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in JOINERS for c in name):
        raise ChartadateError("The name holds an invisible character. Please type it afresh.")
    return name


def _normal(password: str) -> str:
    # Keyboards differ in whether å is one character or two.
    return unicodedata.normalize("NFKC", password)


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise ChartadateError(
            f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters. "
            "A few unrelated words make a good one."
        )
    with _hashing:
        return _hasher.hash(_normal(password))


@cache
def _stand_in() -> str:
    return _hasher.hash("")


def password_matches(password_hash: str, password: str) -> bool:
    """An empty hash matches nothing, but takes as long, so timing does not tell who exists."""
    try:
        with _hashing:
            _hasher.verify(password_hash or _stand_in(), _normal(password))
    except (VerificationError, InvalidHashError):
        return False
    return bool(password_hash)
