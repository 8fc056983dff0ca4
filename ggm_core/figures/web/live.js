// A slider that steps through frames made in Python while it is dragged, and tells Python on release.
import { element, setText } from "./dom.js";

// In ms: longer than the gap between repeats of a held key, so that a run of steps costs one rerun.
const KEY_PAUSE = 250;
let made = 0;

export class Live {
  constructor(board) {
    this.board = board;
    this.root = element("label", "ggm-live");
    this.name = element("span");
    this.input = Object.assign(element("input"), { type: "range", min: 0 });
    this.output = element("output");
    this.ticks = Object.assign(element("datalist"), { id: `ggm-ticks-${++made}` });
    this.input.setAttribute("list", this.ticks.id);
    this.root.append(this.name, this.input, this.output, this.ticks);
    // The serial number of the change that Python has yet to answer; Infinity before it is sent.
    this.pending = null;
    this.input.addEventListener("input", () => this.moved());
    this.input.addEventListener("keydown", () => (this.typing = true));
    this.input.addEventListener("pointerdown", () => (this.typing = false));
    // A drag that ends where it began fires no change.
    for (const end of ["change", "pointerup", "pointercancel"]) this.input.addEventListener(end, () => this.released());
  }

  /** Returns the panels to show: Python's, unless the slider has moved since they were made. */
  update({ slider, seen, panels }) {
    const same = slider && slider.label === this.slider?.label && slider.texts.length === this.slider.texts.length;
    this.slider = slider;
    this.root.hidden = !slider;
    if (!same || this.pending <= seen) this.setPending(null);
    if (slider && this.pending === null) {
      setText(this.name, slider.label);
      this.input.max = slider.texts.length - 1;
      this.input.value = slider.index;
      const zero = slider.texts.findIndex((text) => /^0(\.0+)?$/.test(text));
      this.ticks.replaceChildren(...(zero > 0 ? [new Option("", zero)] : []));
    }
    return this.current(panels);
  }

  receive({ stamp, frames }) {
    const [base, changes] = JSON.parse(frames);
    this.sweep = { stamp, base, changes };
    if (this.slider) this.board.show(this.current(this.board.data.panels));
  }

  /** The frame at the slider's value. Without one, the pictures are blurred rather than shown beside a wrong value. */
  current(panels) {
    const index = Number(this.input.value);
    const ready = Boolean(this.slider) && this.sweep?.stamp === this.slider.stamp;
    const ahead = Boolean(this.slider) && index !== this.slider.index;
    this.root.dataset.ready = ready;
    this.board.root.classList.toggle("ggm-behind", ahead && !ready);
    if (this.slider) {
      setText(this.output, this.slider.texts[index]);
      this.input.setAttribute("aria-valuetext", this.slider.texts[index]);
    }
    if (!ahead || !ready) return panels;
    return { ...panels, ...this.sweep.changes[index].reduce((frame, [path, value]) => changed(frame, path, value), this.sweep.base) };
  }

  moved() {
    clearTimeout(this.timer);
    this.setPending(Infinity);
    this.board.show(this.current(this.board.data.panels));
  }

  released() {
    clearTimeout(this.timer);
    const tell = () => {
      if (this.pending !== Infinity) return;
      this.setPending(this.board.send({ type: "slide", index: Number(this.input.value), stamp: this.slider.stamp }));
    };
    if (this.typing) this.timer = setTimeout(tell, KEY_PAUSE);
    else tell();
  }

  setPending(serial) {
    if (serial !== this.pending) document.body.classList.toggle("ggm-moving", serial !== null);
    this.pending = serial;
  }
}

function changed(whole, [key, ...rest], value) {
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = rest.length ? changed(whole[key], rest, value) : value;
  return copy;
}
