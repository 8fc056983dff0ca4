"""An SVG whose width is in millimetres, as the bytes of each format."""

import re
import struct
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import fromstring

from ggm_core.errors import GGMError
from ggm_core.export.drawing import Drawing

PNG_WIDTH = 3000
# The signature and the IHDR chunk, which a PNG must begin with.
_PNG_HEAD = 33
# The drawing goes in as data, so nothing in it is read as Typst.
_PAGE = b"""#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.width) * 1mm)"""


def rasterised(svg: str) -> bytes:
    check_fonts(svg)
    png, per_metre = _png(svg, PNG_WIDTH), round(1000 * PNG_WIDTH / _width_mm(svg))
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    return png[:_PNG_HEAD] + struct.pack(">I13sI", 9, chunk, zlib.crc32(chunk)) + png[_PNG_HEAD:]


def as_pdf(svg: str) -> bytes:
    check_fonts(svg)
    return _typeset(svg, format="pdf")


FORMATS: dict[str, Callable[[str], bytes]] = {"svg": str.encode, "png": rasterised, "pdf": as_pdf}


def check_fonts(text: str) -> None:
    """Refuses Chinese text that this machine's fonts would turn into empty boxes."""
    if re.search("[\u4e00-\u9fff]", text) and _glyph("图") == _glyph("边"):
        raise GGMError("no_chinese_font")


@lru_cache(maxsize=2)
def _glyph(letter: str) -> bytes:
    drawing = Drawing()
    drawing.text(letter, 0, 0, 16)
    return _png(drawing.finished("", 10), 40)


def _png(svg: str, width: int) -> bytes:
    return _typeset(svg, format="png", ppi=25.4 * width / _width_mm(svg))


def _typeset(svg: str, **output: Any) -> bytes:
    """Typst releases the interpreter lock, so other visitors do not wait for it."""
    import typst

    inputs = {"svg": svg, "width": str(_width_mm(svg))}
    return bytes(typst.compile(_PAGE, font_paths=_fonts(), sys_inputs=inputs, **output))


@lru_cache(maxsize=1)
def _fonts() -> Any:
    import typst

    return typst.Fonts()


def _width_mm(svg: str) -> float:
    return float(fromstring(svg).attrib["width"].removesuffix("mm"))
