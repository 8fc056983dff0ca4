// The answer to a pick: the panels that it changed. A screen reader hears it, and where the panels are
// stacked, a strip repeats it at the edge of the window.
import { button, element } from "./dom.js";

export class Answer {
  constructor(board) {
    this.board = board;
    this.root = element("div", "ggm-answer");
    this.root.hidden = true;
  }

  /** `height` is where in the window the pick was. */
  ask(names, height) {
    const before = new Map([...this.board.views].map(([name, view]) => [name, view.content]));
    this.asked = { names, height, before, heard: "" };
    this.write();
  }

  close() {
    this.asked = null;
    this.root.hidden = true;
  }

  write() {
    if (!this.asked) return;
    const { board, asked } = this;
    const views = [...board.views.values()];
    const changed = views.filter((view) => view.content !== asked.before.get(view.name));
    let telling = changed.filter((view) => view.sentence);
    // A verdict that still stands for the new choice answers it too.
    if (changed.length && !telling.length) telling = views.filter((view) => view.spec.verdict);
    // With no sentence, a network's title at least counts its edges.
    const heard = telling.map((view) => view.sentence).join(" ") || changed[0]?.spec.title;
    if (heard && heard !== asked.heard) board.say(heard);
    asked.heard = heard;

    const [view] = telling;
    const strip = element("div", "ggm-strip");
    const [head, tools] = [element("header"), element("span", "ggm-tools")];
    const go = () => {
      this.close();
      view.root.scrollIntoView({ block: "center" });
    };
    if (view) tools.append(button(board.words.show, board.words.show, go));
    tools.append(button("×", board.words.close, () => this.close()));
    const [title, values] = board.summary(asked.names);
    head.append(title, tools);
    strip.append(head, values, ...(view?.excerpt() ?? []));
    this.root.replaceChildren(strip);
    this.root.hidden = false;
    // It keeps clear of the finger, which may tap again.
    const above = asked.height > innerHeight - strip.offsetHeight - 30;
    this.root.classList.toggle("ggm-above", above);
    board.root[above ? "prepend" : "append"](this.root);
  }
}
