"""The addresses of a page's image, for an <img>, a table's cell or OpenSeadragon."""

import html
from collections.abc import Sequence
from typing import Any

import streamlit as st

from chartadate.store.charters import Page
from chartadate.web.server.served import url
from chartadate.workflows.tiles import OVERLAP, TILE, standard_size


def image_url(page: Page, longest: int = 1200, region: Sequence[float] | None = None) -> str:
    """About `longest` pixels a side at most. A region is x, y, width, height as page shares."""
    address = url(f"images/{page.image_hash}/{standard_size(longest)}.jpg")
    if region is None:
        return address
    return f"{address}?region={','.join(f'{share:.5f}' for share in region)}"


def show_image(
    page: Page, alt: str, longest: int = 1200, region: Sequence[float] | None = None
) -> None:
    """Use this, not `st.image`, whose copies anyone can fetch without signing in."""
    source = image_url(page, longest, region)
    st.html(f'<img class="charter-image" src="{source}" alt="{html.escape(alt)}" loading="lazy">')


def tile_source(page: Page) -> dict[str, Any]:
    """A Deep Zoom description that OpenSeadragon opens as it is."""
    return {
        "Image": {
            "xmlns": "http://schemas.microsoft.com/deepzoom/2008",
            "Url": url(f"images/{page.image_hash}/tiles/"),
            "Format": "jpg",
            "Overlap": OVERLAP,
            "TileSize": TILE,
            "Size": {"Width": page.width, "Height": page.height},
        }
    }
