// A button that copies a text.
import { element } from "./dom.js";

// In ms: how long the button says that it has copied.
const SHOWN = 2000;

export function copyButton({ text, label, done }, { parentElement }) {
  const button = parentElement.querySelector("button") ?? parentElement.appendChild(element("button", "ggm-copy"));
  button.textContent = label;
  // The clipboard's own API is closed to a page on plain HTTP, which is how a class is served.
  button.onclick = () => {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      button.textContent = done;
      setTimeout(() => (button.textContent = label), SHOWN);
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  };
}
