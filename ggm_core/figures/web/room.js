// Tells the style sheets how much of the page lies around a board's rows, so that one can fit them to the window.

export class Room {
  constructor(board) {
    this.board = board;
    // Whatever grows above the board makes one of its ancestors grow.
    this.watcher = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));
  }

  measure() {
    const { root, grid, data, filling } = this.board;
    if (!root.isConnected || !data || filling) return;
    const ancestors = [];
    for (let one = root.parentElement; one; one = one.parentElement) ancestors.push(one);
    if (this.parent !== root.parentElement) {
      this.parent = root.parentElement;
      this.watcher.disconnect();
      for (const one of ancestors) this.watcher.observe(one);
    }
    const { heights } = data.grid;
    const above = ancestors.reduce((sum, one) => sum + one.scrollTop, root.getBoundingClientRect().top);
    const gaps = (heights.length - 1) * parseFloat(getComputedStyle(grid).rowGap);
    grid.style.setProperty("--ggm-around", `${Math.round(above + root.offsetHeight - grid.offsetHeight + gaps)}px`);
    grid.style.setProperty("--ggm-rows", heights.reduce((sum, height) => sum + height));
  }

  destroy() {
    this.watcher.disconnect();
  }
}
