"""Where the collection is when no folder is named."""

import os
from pathlib import Path

ENVIRONMENT_VARIABLE = "CHARTADATE_COLLECTION"


def default_folder() -> Path:
    return Path(os.environ.get(ENVIRONMENT_VARIABLE) or "data/collection")
