// Node names on the network's canvas: inside the node if they fit, else on its emptiest side.
// A badge, such as the letter of a set, takes the place that the name leaves.
import { fitted, textWidth } from "./dom.js";

const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.7, 0.7], [-0.7, 0.7], [0.7, -0.7], [-0.7, -0.7]];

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
export function drawLabels(pen, nodes, size, bounds, look) {
  if (nodes.every((node) => textWidth(node.name, size, look.family) <= node.radius * 1.85)) {
    Object.assign(pen, { font: `${size}px ${look.family}`, textAlign: "center", textBaseline: "middle", fillStyle: "#1d2635" });
    for (const node of nodes) if (!node.dim) pen.fillText(node.name, node.x, node.y + size * 0.05);
    for (const node of nodes.filter(({ badge }) => badge)) {
      const [[dx, dy]] = sidesOf(node);
      const reach = node.radius + size * 0.6;
      haloText(pen, node.badge, node.x + dx * reach, node.y + dy * reach, size, look, 700);
    }
    return;
  }
  for (const { badge, x, y, radius } of nodes.filter(({ badge }) => badge)) {
    Object.assign(pen, { font: `700 ${radius * 1.2}px ${look.family}`, textAlign: "center", textBaseline: "middle", fillStyle: "#1d2635" });
    pen.fillText(badge, x, y + radius * 0.08);
  }
  // Long names get smaller type before any of them is left out or laid over another.
  let placed;
  for (const share of nodes.length <= 40 ? [1, 0.87, 0.75, 0.65] : [1]) {
    placed = placeNames(nodes, Math.max(size * share, Math.min(size, 9.5)), bounds, look);
    if (placed.every(({ free }) => free)) break;
  }
  for (const { text, box, type, free } of placed) {
    if (box && (free || nodes.length <= 12)) haloText(pen, text, box.x, box.y, type, look);
  }
}

function placeNames(nodes, type, bounds, look) {
  const taken = nodes.map(({ x, y, radius }) => ({ x, y, w: radius * 0.7, h: radius * 0.7 }));
  const clashes = (a) => taken.some((b) => Math.abs(a.x - b.x) < a.w + b.w && Math.abs(a.y - b.y) < a.h + b.h);
  const visible = (a) => Math.abs(a.x - bounds.x) + a.w <= bounds.w && Math.abs(a.y - bounds.y) + a.h <= bounds.h;
  const shown = nodes.filter((node) => !node.dim && visible({ ...node, w: 0, h: 0 }));
  return shown.map((node) => {
    const text = fitted(node.name, node.gist, type * (nodes.length <= 12 ? 15 : 9), type, look.family);
    const [w, h] = [textWidth(text, type, look.family) / 2 + 1, type * 0.58];
    const boxes = sidesOf(node).map(([dx, dy]) => {
      const x = node.x + dx * node.radius + Math.sign(dx) * (w + 2);
      // Above or below its node, a name may slide sideways to stay in view.
      const slid = dx ? x : Math.max(bounds.x - bounds.w + w + 1, Math.min(bounds.x + bounds.w - w - 1, x));
      return { x: slid, y: node.y + dy * node.radius + Math.sign(dy) * (h + 3), w, h };
    });
    const free = boxes.find((a) => visible(a) && !clashes(a));
    if (free) taken.push(free);
    return { text, type, free, box: free ?? boxes.find(visible) };
  });
}

function sidesOf(node) {
  const ways = node.neighbours.map(({ x, y }) => {
    const length = Math.hypot(x - node.x, y - node.y) || 1;
    return [(x - node.x) / length, (y - node.y) / length];
  });
  const crowding = ([dx, dy]) => Math.max(0.35, ...ways.map(([x, y]) => x * dx + y * dy)) + (dx ? 0.2 : 0);
  return SIDES.map((side) => [crowding(side), side]).sort((a, b) => a[0] - b[0]).map(([, side]) => side);
}
