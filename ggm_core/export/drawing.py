"""A sheet of SVG to draw on, with its text kept as text."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ggm_core.figures import theme
from ggm_core.figures.naming import is_wide

FONTS = (
    "Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans', "
    "'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


class Drawing:
    """A drawing that grows to hold whatever is put on it."""

    def __init__(self) -> None:
        self.root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS})
        self.paper = self.add("rect", fill="white")
        self.low, self.high = np.zeros(2), np.zeros(2)

    def add(self, tag: str, **attributes: Any) -> Element:
        spelled = {
            key.replace("_", "-"): f"{value:.6g}" if isinstance(value, float) else str(value)
            for key, value in attributes.items()
        }
        return SubElement(self.root, tag, spelled)

    def hold(self, x: float, y: float, across: float = 0, down: float = 0) -> None:
        self.low = np.minimum(self.low, (x - across, y - down))
        self.high = np.maximum(self.high, (x + across, y + down))

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        anchor: str = "middle",
        *,
        upright: bool = False,
        halo: bool = False,
    ) -> None:
        """``y`` is the middle of the line. ``upright`` text reads upward and ends at the point."""
        half = text_width(words, size) / 2
        middle = x + {"start": half, "middle": 0, "end": -half}[anchor]
        common = {"x": x, "y": y + 0.35 * size, "font_size": size, "text_anchor": anchor}
        if upright:
            common["transform"] = f"rotate(-90 {x:.6g} {y:.6g})"
            self.hold(x, y + half, size, half)
        else:
            self.hold(middle, y, half, size)
        if halo:
            self.add(
                "rect",
                x=middle - half,
                y=y - 0.55 * size,
                width=2 * half,
                height=1.1 * size,
                rx=3,
                fill="white",
                fill_opacity=0.75,
            )
        self.add("text", fill=theme.INK, **common).text = xml_text(words)

    def stroke(self, start: Any, end: Any, colour: str, width: float, dashed: bool = False) -> None:
        (x1, y1), (x2, y2), (paint, opacity) = start, end, solid(colour)
        dashes = {"stroke_dasharray": f"{width + 5:g}"} if dashed else {}
        self.add(
            "line",
            x1=x1,
            y1=y1,
            x2=x2,
            y2=y2,
            stroke=paint,
            stroke_opacity=opacity,
            stroke_width=width,
            **dashes,
        )

    def arrow(self, shaft: Any, head: Any, colour: str, width: float) -> None:
        """A line through the points of ``shaft``, and a triangle with the corners ``head``."""
        paint, opacity = solid(colour)
        line, corners = (" ".join(f"{x:.1f},{y:.1f}" for x, y in part) for part in (shaft, head))
        self.add(
            "polyline", points=line, fill="none", stroke=paint, stroke_opacity=opacity, stroke_width=width
        )
        self.add("polygon", points=corners, fill=paint, fill_opacity=opacity)
        for corner in (np.min(shaft, axis=0), np.max(shaft, axis=0)):
            self.hold(corner[0], corner[1], width, width)

    def finished(self, title: str) -> str:
        """The text of an SVG file."""
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + self.element(title)

    def element(self, title: str, scale: float = 1) -> str:
        """The ``svg`` element alone, as a web page holds it, at ``scale`` times its size."""
        (x, y), (width, height) = (self.low - 10).round(), (self.high - self.low + 20).round()
        size = {"width": f"{width:g}", "height": f"{height:g}"}
        self.root.attrib |= {
            "width": f"{width * scale:g}",
            "height": f"{height * scale:g}",
            "viewBox": f"{x:g} {y:g} {width:g} {height:g}",
        }
        self.paper.attrib |= size | {"x": f"{x:g}", "y": f"{y:g}"}
        SubElement(self.root, "title").text = xml_text(title)
        return tostring(self.root, "unicode")


def text_width(text: str, size: float) -> float:
    """An estimate that errs wide, as the reader's font is not known."""
    return size * sum(
        1.0 if is_wide(c) else 0.75 if c.isupper() or c in "mw<>=+%&@#−" else 0.58 for c in text
    )


def solid(colour: str) -> tuple[str, float]:
    """A colour and its opacity apart, since drawing programs do not all read rgba()."""
    if not colour.startswith("rgba"):
        return colour, 1.0
    *channels, opacity = colour[5:-1].split(",")
    return "#" + bytes(map(int, channels)).hex(), float(opacity)
