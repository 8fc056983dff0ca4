// What every panel has: a title, tools, a caption and a body.
import { element, setText } from "./dom.js";

export class Panel {
  constructor(board, name, kind) {
    this.board = board;
    this.name = name;
    this.root = element("section", `ggm-panel ggm-${kind}`);
    this.root.dataset.panel = name;
    this.root.view = this;
    this.title = element("span", "ggm-title");
    this.tools = element("span", "ggm-tools");
    this.caption = element("p", "ggm-caption");
    this.body = element("div", "ggm-body");
    const head = element("header");
    head.append(this.title, this.tools);
    this.root.append(head, this.caption, this.body);
  }

  /** Writes the text that decides how much room the body has. */
  label(spec) {
    this.spec = spec;
    setText(this.title, spec.title);
    this.title.title = spec.title;
    setText(this.caption, spec.caption ?? "");
    if (this.body.hasAttribute("role")) this.body.setAttribute("aria-label", spec.title);
  }

  /** Draws `this.spec` at `this.width` by `this.height`. */
  draw() {}

  /** Shows which variables are under the pointer, or else selected. */
  mark() {}

  /** What a tooltip says of these variables. */
  describe() {
    return null;
  }

  /** What the panel says in words, if it can answer a pick. */
  get sentence() {
    return "";
  }

  destroy() {
    this.root.remove();
  }
}
