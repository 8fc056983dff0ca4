// Controls that hold nothing: `show` gives one its value, and says which options can be had.
import { element } from "./dom.js";

export function press(text, action) {
  return Object.assign(element("button", "plain", text), { type: "button", onclick: action });
}

/** Buttons side by side, for `[value, text]` options. */
export function choices(label, options, choose) {
  const root = element("div", "choices");
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", label);
  const buttons = options.map(([value, text]) => press(text, () => choose(value)));
  root.append(...buttons);
  const show = (chosen) => buttons.forEach((one, k) => one.setAttribute("aria-pressed", options[k][0] === chosen));
  return { root, show };
}

/** With no value, it shows its label. */
export function menu(label, options, choose) {
  const root = element("select");
  root.setAttribute("aria-label", label);
  const items = options.map(([value, text]) => new Option(text, value));
  root.append(Object.assign(new Option(label, ""), { hidden: true }), ...items);
  root.addEventListener("change", () => choose(root.value));
  const show = (chosen, offered = () => true) => {
    root.value = chosen ?? "";
    for (const item of items) item.disabled = !offered(item.value);
  };
  return { root, show };
}
