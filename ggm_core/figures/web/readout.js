// A few numbers and a sentence that change with the pictures.
import { element } from "./dom.js";
import { Panel } from "./panel.js";

export class Readout extends Panel {
  label(spec) {
    super.label(spec);
    const table = element("table");
    for (const cells of spec.rows) {
      const row = table.insertRow();
      row.className = cells[0] ? "" : "ggm-heading";
      cells.forEach((text, i) => row.append(element(i ? "td" : "th", "", text)));
    }
    this.body.replaceChildren(table, element("p", `ggm-verdict ggm-${spec.tone}`, spec.verdict));
  }
}
