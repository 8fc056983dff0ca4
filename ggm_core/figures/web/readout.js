// A few numbers and a sentence that change with the pictures.
import { element } from "./dom.js";
import { Panel } from "./panel.js";

export class Readout extends Panel {
  label(spec) {
    super.label(spec);
    const table = element("table");
    for (const cells of spec.rows) {
      const row = table.insertRow();
      row.className = cells[0] ? "" : "ggm-columns";
      cells.forEach((text, i) => row.append(written(i ? "td" : "th", "", text)));
    }
    this.body.replaceChildren(table, written("p", `ggm-verdict ggm-${spec.tone}`, spec.verdict));
  }
}

function written(tag, className, text) {
  const made = element(tag, className);
  made.append(...text.split(/(⫫)/).map((part) => (part === "⫫" ? element("span", "ggm-independent", part) : part)));
  return made;
}
