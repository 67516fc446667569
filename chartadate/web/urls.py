"""Addresses within the portal, which may be served under a sub-path."""

import os
from urllib.parse import urlencode, urlsplit

import streamlit as st

from chartadate.web.launch import PUBLIC_URL_VARIABLE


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
