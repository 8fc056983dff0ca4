// A presenter's clicker sends Page Up and Page Down. They follow the page's links to its neighbours.

const WAYS = { PageUp: "previous", PageDown: "next" };

/** While `projecting()` is false, the keys scroll as usual. */
export function turnPages(projecting) {
  const turn = (event) => {
    const way = WAYS[event.key];
    if (!way || event.ctrlKey || event.metaKey || event.altKey || !projecting()) return;
    const link = document.querySelector(`a.ggm-way-${way}, .st-key-way-${way} a`);
    if (!link) return;
    // A slider that has the focus would otherwise take the key.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) link.click();
  };
  addEventListener("keydown", turn, { capture: true });
}
