// A heatmap's cells and numbers on a canvas. It stands in for Plotly, which is too slow for a drag.
import { element } from "./dom.js";

function pen(width, height, canvas = element("canvas")) {
  return Object.assign(canvas, { width, height }).getContext("2d");
}

/** Red, green, blue and opacity, from 0 to 255, of "#rrggbb" or "rgba(…)". */
function channels(colour) {
  if (colour[0] === "#") return [...colour.match(/\w\w/g).map((digits) => parseInt(digits, 16)), 255];
  return colour.match(/[\d.]+/g).map((part, k) => part * (k < 3 ? 1 : 255));
}

/** Draws the square of a Plotly heatmap trace that `box` shows. */
export function sketch(canvas, { z, zmin, zmax, colorscale, xgap, text, textfont }, box, family) {
  const { x, y, span, side } = box;
  const stops = colorscale.map(([at, colour]) => ({ at, parts: channels(colour) }));
  const image = new ImageData(span, span);
  for (let k = 0; k < span * span; k++) {
    const share = Math.min(1, Math.max(0, (z[y + Math.floor(k / span)][x + (k % span)] - zmin) / (zmax - zmin)));
    if (Number.isNaN(share)) continue;
    const next = Math.max(1, stops.findIndex(({ at }) => at >= share));
    const [low, high] = [stops[next - 1], stops[next]];
    const way = (share - low.at) / (high.at - low.at);
    for (let c = 0; c < 4; c++) image.data[4 * k + c] = low.parts[c] + way * (high.parts[c] - low.parts[c]);
  }
  const cells = pen(span, span);
  cells.putImageData(image, 0, 0);

  const [size, cell] = [Math.round(side * devicePixelRatio), side / span];
  const paper = pen(size, size, canvas);
  paper.scale(size / side, size / side);
  paper.imageSmoothingEnabled = false;
  paper.drawImage(cells.canvas, 0, 0, side, side);
  if (xgap) {
    for (let k = 1; k <= span; k++) {
      paper.clearRect(Math.round(k * cell) - xgap, 0, xgap, side);
      paper.clearRect(0, Math.round(k * cell) - xgap, side, xgap);
    }
  }
  if (!text) return;
  Object.assign(paper, { font: `${textfont.size}px ${family}`, fillStyle: textfont.color, textAlign: "center" });
  for (let k = 0; k < span * span; k++) {
    const [row, column] = [Math.floor(k / span), k % span];
    paper.fillText(text[y + row][x + column], (column + 0.5) * cell, (row + 0.5) * cell + 0.35 * textfont.size);
  }
}
