"""What this process serves: its collection, its cookie, and its addresses under any sub-path."""

import hashlib
import os
from functools import cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import streamlit as st

from chartadate.location import PUBLIC_URL_VARIABLE, default_folder
from chartadate.store.collection import Collection


def url(path: str) -> str:
    """The address of one of the portal's own paths, from the root of the site."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{'/' if base else ''}{base}/{path.lstrip('/')}"


def static_url(name: str) -> str:
    """A file in web/static or web/vendor, or a font such as Cardo-Regular.ttf."""
    return url(f"assets/{name}")


def page_url(page_name: str, **query: object) -> str:
    path = url("" if page_name == "home" else page_name)
    return f"{path}?{urlencode(query)}" if query else path


def public_origin() -> str:
    """The scheme, host and port that the public uses, if the operator has named them."""
    public = urlsplit(os.environ.get(PUBLIC_URL_VARIABLE, ""))
    return f"{public.scheme}://{public.netloc}".lower() if public.netloc else ""


@cache
def _open(folder: Path) -> Collection:
    return Collection(folder)


def served_collection() -> Collection:
    return _open(default_folder())


def cookie_name(collection: Collection) -> str:
    # Browsers share cookies between ports, so two portals on one machine need two names.
    return f"chartadate_{hashlib.sha256(bytes(collection.folder)).hexdigest()[:8]}"
