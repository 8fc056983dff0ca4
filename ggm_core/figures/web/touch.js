// Fingers on a network. One on a node drags it, one on the background scrolls the page, and two zoom and pan.

export function takeTouches(view) {
  const { board, body, network } = view;
  let drags = true;
  let middle = null;
  const begin = (event) => {
    if (!event.isPrimary) return;
    // A network that fills the window has no page to scroll.
    drags = event.pointerType === "mouse" || board.filling === view.name || network.getNodeAt(view.within(event)) !== undefined;
    network.canvas.hammer.get("pan").set({ enable: drags });
  };
  const move = (event) => {
    const [a, b] = event.touches;
    if ((drags || b) && event.cancelable) event.preventDefault();
    const now = b ? { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 } : null;
    if (now && middle) view.panBy(now.x - middle.x, now.y - middle.y);
    middle = now;
  };
  body.addEventListener("pointerdown", begin, { capture: true });
  body.addEventListener("touchstart", () => (middle = null), { passive: true });
  body.addEventListener("touchmove", move, { passive: false });
}
