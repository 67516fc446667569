"""The forms in which texts and pages reach the experts."""

from collections.abc import Mapping
from typing import Any, NewType

from numpy.typing import NDArray

# A transcription without its years and its editor's habits. Only `plain_text` makes one.
PlainText = NewType("PlainText", str)

# Named arrays measured on one page alone, so that they can be cached by the image's hash.
PageFeatures = Mapping[str, NDArray[Any]]
