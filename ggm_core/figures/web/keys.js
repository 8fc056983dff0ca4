// The keyboard's cursor in a matrix or a network. The panel knows where a step leads, and how to show it.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1, "=": 1, "-": -1 };

/**
 * `view.cursor` holds the names under the cursor, and `view.keyed` says whether it is on show.
 * `view.step(across, down, far)` moves it, `view.reveal()` brings it into the panel and returns its place
 * in the window, and `view.zoom(way)` zooms in for 1 and out for −1.
 */
export function takeKeys(view, help) {
  const { board, body } = view;
  body.tabIndex = 0;
  // A screen reader hands the arrow keys only to an application.
  body.setAttribute("role", "application");
  body.setAttribute("aria-description", help);
  const show = () => {
    if (!view.shown) return;
    view.keyed = true;
    board.point(view, help);
  };
  const hide = () => {
    if (!view.keyed) return;
    view.keyed = false;
    board.point(null);
    view.mark();
  };
  body.addEventListener("focus", () => body.matches(":focus-visible") && show());
  body.addEventListener("blur", hide);
  body.addEventListener("pointerdown", hide);
  body.addEventListener("keydown", (event) => {
    const { key } = event;
    const chooses = key === "Enter" || key === " ";
    if (!view.shown || event.ctrlKey || event.metaKey || event.altKey || !(chooses || ARROWS[key] || ZOOMS[key])) return;
    event.preventDefault();
    // After a click the cursor is not on show, and nothing unseen may be chosen.
    if (chooses && view.keyed) {
      if (!event.repeat) board.pick(view.cursor, view.name);
      return;
    }
    if (ARROWS[key] && view.keyed) view.step(...ARROWS[key], event.shiftKey);
    if (ZOOMS[key]) view.zoom(ZOOMS[key]);
    show();
  });
}

/** A network's cursor: a `node`, and one of its edges or none. Across goes through the nodes, and down through the edges. */
export function stepped({ node, edge }, { nodes, edges }, across, down) {
  const around = (list, at, by) => list.at((at + by) % list.length);
  const names = nodes.map(({ id }) => id);
  if (across) return { node: around(names, names.indexOf(node), across), edge: null };
  // Python lists the weakest first. A loop is chosen with its node, as by a click.
  const own = edges.filter(({ from, to }) => from !== to && (from === node || to === node));
  const stops = [null, ...own.map(({ from, to }) => [from, to]).reverse()];
  const at = stops.findIndex((stop) => JSON.stringify(stop) === JSON.stringify(edge));
  return { node, edge: around(stops, Math.max(0, at), down) };
}
