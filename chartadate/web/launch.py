"""What `chartadate serve` and the portal that it starts agree on."""

from pathlib import Path

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PUBLIC_URL_VARIABLE = "CHARTADATE_PUBLIC_URL"
OPEN_BROWSER_VARIABLE = "CHARTADATE_OPEN_BROWSER"


def portal_folder() -> Path:
    """The folder with app.py and pages/: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "portal" if (package / "portal").is_dir() else package.parent
