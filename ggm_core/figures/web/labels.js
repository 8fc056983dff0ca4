// Node names on the network's canvas: inside the node if they fit, else beside it.
// `rule` is Python's figures.labels.RULE. The numbers here concern only the screen's lack of room.
// A badge, such as the letter of a set, takes the place that the name leaves.
import { fitted, textWidth } from "./dom.js";

/** Up to this many nodes, every name is always drawn: a lecture's models are this small. */
export const FEW_NODES = 12;
/** In pixels. Smaller names cannot be read. */
export const SMALLEST_NAME = 9.5;
// Each smaller type costs one more placing in every frame of a drag, so only modest networks try them.
const SHRINKS = [1, 0.87, 0.75, 0.65];
const MOST_SHRUNK = 40;
// In radii: a name inside a node stops just short of its outline.
const INSIDE = 1.85;
// In radii: a name may graze another node, but not the square inscribed in it.
const CORE = 0.7;
// In ems: longer names are shortened, and sooner where many compete for the room.
const LONGEST = { few: 15, many: 9 };
// Nodes are pale in either theme, so what is written on them is dark.
const ON_NODE = { textAlign: "center", textBaseline: "middle", fillStyle: "#1d2635" };

export function haloText(pen, text, x, y, size, look, weight = 400) {
  pen.font = `${weight} ${size}px ${look.family}`;
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { lineWidth: size / 3.5, strokeStyle: look.paper, fillStyle: look.ink });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * `nodes` have name, x, y, radius and neighbours, most important first; `bounds` is the visible area.
 * A name with no free side is left out until the reader zooms in or points at it.
 */
export function drawLabels(pen, nodes, size, bounds, look, rule) {
  const badged = nodes.filter(({ badge }) => badge);
  if (nodes.every((node) => textWidth(node.name, size, look.family) <= node.radius * INSIDE)) {
    Object.assign(pen, ON_NODE, { font: `${size}px ${look.family}` });
    for (const node of nodes) if (!node.dim) pen.fillText(node.name, node.x, node.y + size * 0.05);
    for (const node of badged) {
      const [[dx, dy]] = emptiestSides(node, rule);
      const reach = node.radius + size * rule.half_height;
      haloText(pen, node.badge, node.x + dx * reach, node.y + dy * reach, size, look, 700);
    }
    return;
  }
  for (const { badge, x, y, radius } of badged) {
    Object.assign(pen, ON_NODE, { font: `700 ${radius * 1.2}px ${look.family}` });
    pen.fillText(badge, x, y + radius * 0.08);
  }
  // Long names get smaller type before any of them is left out or laid over another.
  let placed;
  for (const share of nodes.length <= MOST_SHRUNK ? SHRINKS : [1]) {
    placed = placeNames(nodes, Math.max(size * share, Math.min(size, SMALLEST_NAME)), bounds, look, rule);
    if (placed.every(({ free }) => free)) break;
  }
  for (const { text, box, type, free } of placed) {
    if (box && (free || nodes.length <= FEW_NODES)) haloText(pen, text, box.x, box.y, type, look);
  }
}

function placeNames(nodes, type, bounds, look, rule) {
  const taken = nodes.map(({ x, y, radius }) => ({ x, y, w: radius * CORE, h: radius * CORE }));
  for (const { loop } of nodes) if (loop) taken.push({ x: loop.x, y: loop.y, w: loop.radius, h: loop.radius });
  const clashes = (a) => taken.some((b) => Math.abs(a.x - b.x) < a.w + b.w && Math.abs(a.y - b.y) < a.h + b.h);
  const visible = (a) => Math.abs(a.x - bounds.x) + a.w <= bounds.w && Math.abs(a.y - bounds.y) + a.h <= bounds.h;
  const shown = nodes.filter((node) => !node.dim && visible({ ...node, w: 0, h: 0 }));
  const longest = type * (nodes.length <= FEW_NODES ? LONGEST.few : LONGEST.many);
  return shown.map((node) => {
    const text = fitted(node.name, node.gist, longest, type, look.family);
    // The halo adds a pixel at each end.
    const boxes = labelBoxes(node, textWidth(text, type, look.family) + 2, type, rule);
    // Above or below its node, a name may slide sideways to stay in view.
    for (const box of boxes.filter(({ x }) => x === node.x)) {
      const play = bounds.w - box.w - 1;
      box.x = Math.max(bounds.x - play, Math.min(bounds.x + play, box.x));
    }
    const free = boxes.find((a) => visible(a) && !clashes(a));
    if (free) taken.push(free);
    return { text, type, free, box: free ?? boxes.find(visible) };
  });
}

/** The same boxes as Python's label_boxes: `w` and `h` are half the width and height. */
export function labelBoxes(node, width, size, rule) {
  const [w, h] = [width / 2, size * rule.half_height];
  return emptiestSides(node, rule).map(([dx, dy]) => ({
    x: node.x + dx * node.radius + Math.sign(dx) * (w + rule.gap),
    y: node.y + dy * node.radius + Math.sign(dy) * (h + rule.gap),
    w,
    h,
  }));
}

function emptiestSides(node, rule) {
  const ways = [...node.neighbours, ...(node.loop ? [node.loop] : [])].map(({ x, y }) => {
    const length = Math.hypot(x - node.x, y - node.y) || 1;
    return [(x - node.x) / length, (y - node.y) / length];
  });
  const crowding = ([dx, dy]) => Math.max(rule.clear, ...ways.map(([x, y]) => x * dx + y * dy)) + (dx ? rule.off_centre : 0);
  return rule.sides.map((side) => [crowding(side), side]).sort((a, b) => a[0] - b[0]).map(([, side]) => side);
}
