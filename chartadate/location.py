"""Where the collection and the portal are, as a command and the portal that it starts agree."""

import os
from pathlib import Path

ENVIRONMENT_VARIABLE = "CHARTADATE_COLLECTION"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PUBLIC_URL_VARIABLE = "CHARTADATE_PUBLIC_URL"
OPEN_BROWSER_VARIABLE = "CHARTADATE_OPEN_BROWSER"


def default_folder() -> Path:
    return Path(os.environ.get(ENVIRONMENT_VARIABLE) or "data/collection")


def portal_folder() -> Path:
    """The folder with app.py and pages/: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parent
    return package / "portal" if (package / "portal").is_dir() else package.parent
