"""A network or heatmap panel as a vector drawing for a paper, dark on white."""

from itertools import product

import numpy as np
from scipy.spatial import KDTree

from ggm_core.export.drawing import Drawing, solid, text_width
from ggm_core.figures import arrows, plots, theme
from ggm_core.figures.labels import place_labels
from ggm_core.figures.network import REACH
from ggm_core.figures.panels import Panel
from ggm_core.figures.positions import Positions

# Where a quarter of the names are wider than this many ems, the variables are numbered, with a key.
_WORDY = 14
# A column of the key is then about as tall as a large network.
_KEY_ROWS = 40


def panel_svg(panel: Panel, pinned: Positions | None = None) -> str:
    """``pinned`` overrides the places of a network's nodes."""
    return panel_drawing(panel, pinned).finished(panel["title"])


def panel_drawing(panel: Panel, pinned: Positions | None = None) -> Drawing:
    drawing = Drawing()
    if panel["kind"] == "network":
        _network(drawing, panel, pinned or {})
    else:
        _heatmap(drawing, panel)
        if panel.get("key"):
            _legend(drawing, panel)
    if caption := panel.get("caption"):
        drawing.text(caption, (drawing.low[0] + drawing.high[0]) / 2, drawing.high[1] + 12, 12)
    return drawing


def _network(drawing: Drawing, panel: Panel, pinned: Positions) -> None:
    nodes, count = panel["nodes"], len(panel["nodes"])
    # More nodes get smaller type and circles, so that the drawing still fits a page.
    names, size = [node["id"] for node in nodes], 16 if count <= 12 else 13 if count <= 60 else 10
    labels = _labels(names)
    widest = max(text_width(label, size) for label in labels)
    # A circle of 1.35 ems in radius holds a name of 2.3 ems. Too many such circles would hide the edges.
    inside = widest <= 2.3 * size and count <= 60
    radius = size * (1.35 if inside or count <= 12 else 0.75)
    points = np.array([pinned.get(node["id"], (node["x"] / REACH, node["y"] / REACH)) for node in nodes])
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    # The drawing grows until near neighbours have room for an edge and for their names.
    near = np.quantile(KDTree(points).query(points, 2)[0][:, 1], 0.25) if count > 1 else 1.0
    least = max(480, 60 * count**0.5)
    points *= np.clip(max(3.6 * radius, 0.5 * widest) / max(near, 1e-3), least, 2 * least)
    at = dict(zip(names, points, strict=True))
    radii = np.array([radius * node["relative"] for node in nodes])
    reach = dict(zip(names, radii.tolist(), strict=True))
    loops = arrows.loop_circles(panel["edges"], at, reach)
    for edge in panel["edges"]:
        if panel["directed"]:
            a, b = edge["from"], edge["to"]
            curve = arrows.looped(at[a], loops[a]) if a == b else arrows.bowed(at[a], at[b])
            shaft, head = arrows.shaft_and_head(curve, at[b], reach[b], edge["width"])
            drawing.arrow(shaft, head, edge["color"], edge["width"])
            continue
        if edge["glow"]:
            drawing.stroke(
                at[edge["from"]], at[edge["to"]], theme.tint(edge["glow"], 0.44), edge["width"] + 11
            )
        drawing.stroke(at[edge["from"]], at[edge["to"]], edge["color"], edge["width"], edge["dashes"])
    for node, (x, y), r in zip(nodes, points, radii, strict=True):
        drawing.add("circle", cx=x, cy=y, r=r, fill=node["color"], stroke=theme.OUTLINE, stroke_width=1.5)
        drawing.hold(x, y, r, r)
    if inside:
        for label, (x, y) in zip(labels, points, strict=True):
            drawing.text(label, x, y, size)
    else:
        boxes = place_labels(
            panel["edges"], at, radii, [text_width(label, size) for label in labels], size, loops=loops
        )
        for label, (x, y, half, _), (node_x, _) in zip(labels, boxes, points, strict=True):
            # Widths are estimates, so a name beside its node is anchored at the end that faces the node.
            side = int(np.sign(x - node_x))
            drawing.text(
                label, x - side * half, y, size, {-1: "end", 0: "middle", 1: "start"}[side], halo=True
            )
    for edge in panel["edges"]:
        if edge["note"]:
            x, y = (at[edge["from"]] + at[edge["to"]]) / 2
            drawing.text(edge["note"], x, y, size * 0.85, halo=True)
    corner = drawing.high[0] + 40, drawing.low[1] + 14
    _legend(drawing, panel)
    if labels != names:
        _key(drawing, names, *corner)


def _labels(names: list[str]) -> list[str]:
    wordy = np.quantile([text_width(name, 1) for name in names], 0.75) > _WORDY
    return [str(number) for number in range(1, len(names) + 1)] if wordy else names


def _key(drawing: Drawing, names: list[str], x: float, top: float) -> None:
    for first in range(0, len(names), _KEY_ROWS):
        column = names[first : first + _KEY_ROWS]
        for row, name in enumerate(column):
            drawing.text(str(first + row + 1), x, top + 20 * row, 13, "end")
            drawing.text(name, x + 8, top + 20 * row, 13, "start")
        x += max(text_width(name, 13) for name in column) + 40


def _legend(drawing: Drawing, panel: Panel) -> None:
    items = [("line", item["colour"], item["text"], item["width"]) for item in panel.get("legend", ())]
    items += [(shape, colour, text, 9 if shape == "glow" else 2) for shape, colour, text in panel["key"]]
    left, right, y = drawing.low[0], max(drawing.high[0], drawing.low[0] + 400), drawing.high[1] + 24
    x = left
    for shape, colour, text, width in items:
        room = text_width(text, 13) + 48
        if x + room > right + 18 and x > left:
            x, y = left, y + 22
        if shape == "ring":
            drawing.add("circle", cx=x + 16, cy=y, r=6, fill="none", stroke=colour, stroke_width=1.4)
        elif shape == "dot":
            drawing.add("circle", cx=x + 16, cy=y, r=7, fill=colour, stroke=theme.OUTLINE)
        else:
            drawing.stroke((x, y), (x + 24, y), colour, width, shape == "dash")
        drawing.text(text, x + 30, y, 13, "start")
        x += room


def _heatmap(drawing: Drawing, panel: Panel) -> None:
    names, trace = panel["names"], panel["figure"]["data"][0]
    count, shades = len(names), plots.unpacked(trace["z"]).round(2)
    # Cells hold their numbers up to 30 variables, a legible name up to 120, and after that only a colour.
    cell = 64.0 if count <= 8 else 40.0 if count <= 30 else 12.0 if count <= 120 else 4.0
    gap, side, size = 1.0 if cell > 10 else 0.0, cell * count, min(15.0, cell * 0.85)
    exact = np.sign(plots.unpacked(trace["z"]))
    # One path for each colour keeps a large matrix small.
    shades = np.where(shades == 0, exact * 0.001, shades)
    for value in np.unique(shades[~np.isnan(shades)]).tolist():
        colour, opacity = _paint(trace, value)
        square = f"h{cell - gap:g}v{cell - gap:g}h-{cell - gap:g}z"
        path = "".join(
            f"M{j * cell + gap / 2:g} {i * cell + gap / 2:g}{square}"
            for i, j in np.argwhere(shades == value).tolist()
        )
        drawing.add("path", d=path, fill=colour, fill_opacity=round(opacity, 3))
    drawing.add("rect", x=0, y=0, width=side, height=side, fill="none", stroke=theme.NEUTRAL)
    _spots(drawing, panel, cell)
    if "text" in trace:
        for i, j in product(range(count), repeat=2):
            if trace["text"][i][j]:
                drawing.text(trace["text"][i][j], (j + 0.5) * cell, (i + 0.5) * cell, min(15.0, cell * 0.28))
    labels = _labels(names)
    widest = max(text_width(label, size) for label in labels)
    level, indent = widest < cell, 0.0 if labels == names else widest + 8
    for i, (name, label) in enumerate(zip(names, labels, strict=True)):
        drawing.text(name, -6.0 - indent, (i + 0.5) * cell, size, "end")
        if indent:
            drawing.text(label, -6.0, (i + 0.5) * cell, size, "end")
        drawing.text(
            label,
            (i + 0.5) * cell,
            side + (size if level else 6),
            size,
            "middle" if level else "end",
            upright=not level,
        )
    drawing.text(panel["title"], side / 2, -20.0, 17)
    _colour_bar(drawing, trace, side + 18, min(side, 300.0))
    if not panel["directed"] and not {round(entry, 9) for entry in panel["diagonal"]} <= {0, 1}:
        scaled = "{0}(i,j) / √({0}(i,i) {0}(j,j))".format(panel["symbol"])
        drawing.text(
            scaled, side + 84, (min(side, 300) - text_width(scaled, 12)) / 2, 12, "end", upright=True
        )


def _spots(drawing: Drawing, panel: Panel, cell: float) -> None:
    """Rings and dots, on both sides of the diagonal."""
    radius = min(0.22 * cell, 6.0)
    for shape, colour, _ in panel.get("key", ()):
        paint = {"fill": colour if shape == "dot" else "none", "stroke": colour}
        for a, b in panel["spots"][shape]:
            for i, j in ((a, b), (b, a)):
                x, y = (j + 0.5) * cell, (i + 0.5) * cell
                drawing.add("circle", cx=x, cy=y, r=radius, stroke_width=min(radius / 2, 1.4), **paint)


def _paint(trace: plots.Trace, value: float) -> tuple[str, float]:
    """The colour of the nearest stop on the trace's scale, and the opacity between the stops."""
    at = (value - trace["zmin"]) / (trace["zmax"] - trace["zmin"])
    places = np.array([place for place, _ in trace["colorscale"]])
    colours, opacities = zip(*(solid(colour) for _, colour in trace["colorscale"]), strict=True)
    return colours[np.abs(places - at).argmin()], float(np.interp(at, places, opacities))


def _colour_bar(drawing: Drawing, trace: plots.Trace, x: float, height: float) -> None:
    steps = np.linspace(trace["zmax"], trace["zmin"], 41)
    for k, value in enumerate(((steps[1:] + steps[:-1]) / 2).tolist()):
        colour, opacity = _paint(trace, value)
        drawing.add(
            "rect",
            x=x,
            y=k * height / 40,
            width=14,
            height=height / 40,
            fill=colour,
            fill_opacity=round(opacity, 3),
            shape_rendering="crispEdges",
        )
    for k in (0, 20, 40):
        drawing.text(theme.fixed(steps[k], 1), x + 20, k * height / 40, 12, "start")
