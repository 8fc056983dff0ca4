// How a matrix shares its panel between the cells and the names.
import { textWidth } from "./dom.js";

/** In pixels. Smaller digits cannot be read. */
export const SMALLEST_TYPE = 8.5;
// In pixels: the cells that hold five such characters, and four, as in −.35.
const NUMBERED_CELLS = [22.5, 18.5];
// Names take at most this share of the panel from the cells. What the cells cannot use is theirs too.
const NAME_SHARE = 0.3;
// In pixels. Names give way to the numbers, but keep room for about five small letters.
const SHORTEST_NAME = 26;
// Names shrink to this share of their type before they lose letters.
const MOST_SHRUNK = 0.65;
// Slanted names are easier to read than upright ones, but run into each other under more columns.
const MOST_SLANTED = 8;
const SLANT = { angle: -35, rise: 0.58, run: 0.82 };
// In pixels: between the names and the cells, and around both.
const GAP = 11;

/** The square for `span` cells, and the type and greatest width of the names of its `rows` and `columns`. */
export function margins(names, span, width, height, look) {
  const usual = Math.max(SMALLEST_TYPE, Math.min(look.size * 0.86, (Math.min(width, height) * 0.89) / span));
  const widest = Math.max(...names.map((name) => textWidth(name, usual, look.family))) + 0.5;
  const slanted = span <= MOST_SLANTED;
  const below = (length, type) => (slanted ? length * SLANT.rise + type * 0.7 : length);
  const square = (beside, under) => Math.floor(Math.max(20, Math.min(width - beside, height - under) - GAP));

  const beside = Math.min(widest, width * NAME_SHARE);
  const level = widest + 4 <= square(beside, usual) / span;
  const named = square(beside, level ? usual : Math.min(below(widest, usual), height * NAME_SHARE));
  const shortest = Math.min((widest * SMALLEST_TYPE) / usual, SHORTEST_NAME);
  const largest = square(shortest, below(shortest, SMALLEST_TYPE));
  const side = Math.max(named, NUMBERED_CELLS.map((cell) => Math.ceil(cell * span)).find((needed) => needed <= largest) ?? 0);

  const typeFor = (room) => Math.max(SMALLEST_TYPE, usual * Math.max(MOST_SHRUNK, Math.min(1, room / widest)));
  const rows = { width: Math.min(widest, width - side - GAP) };
  rows.type = typeFor(rows.width);
  const left = Math.round(rows.width + 8 + (width - rows.width - GAP - side) / 2);
  const [cell, under] = [side / span, height - side - GAP];
  const columns = { width: under, angle: -90, type: typeFor(under) };
  if (level) Object.assign(columns, { width: cell, angle: 0, type: usual });
  else if (slanted) {
    const length = Math.min((under - rows.type * 0.7) / SLANT.rise, (left + cell / 2 - 4) / SLANT.run);
    const type = Math.max(SMALLEST_TYPE, Math.min(typeFor(length), cell * SLANT.rise));
    Object.assign(columns, { width: length, angle: SLANT.angle, type });
  }
  return { rows, columns, side, left, top: 2, every: Math.ceil((usual * 0.9) / cell) };
}
