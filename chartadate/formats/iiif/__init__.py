"""IIIF Presentation and Image, 2 and 3. A manifest is one charter, its canvases the pages."""

from chartadate.formats.iiif.manifests import is_iiif, read_iiif, read_manifest

__all__ = ["is_iiif", "read_iiif", "read_manifest"]
