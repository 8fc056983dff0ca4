// The result, its proof and the questions. Their HTML comes from the catalogues, and holds no user's text.
import { element } from "./dom.js";
import katex from "./katex.js";
import { choices } from "./widgets.js";

function write(target, { html, formulas }) {
  target.innerHTML = html;
  target.querySelectorAll("[data-tex]").forEach((place, k) => {
    const displayMode = formulas[k].startsWith("$$");
    const fence = displayMode ? 2 : 1;
    katex.render(formulas[k].slice(fence, -fence), place, { displayMode, throwOnError: false, strict: false });
  });
  // Streamlit's stylesheet is from an older KaTeX than this script, whose classes had no prefix.
  for (const part of target.querySelectorAll(".katex-html [class*=katex-]")) {
    part.classList.add(...[...part.classList].map((name) => name.replace("katex-", "")));
  }
  return target;
}

export class Result {
  constructor(words) {
    this.root = element("section", "result");
    [this.text, this.numbering, this.steps] = [element("div"), element("p", "quiet"), element("div")];
    const proof = element("details");
    proof.append(element("summary", "", words.proof), this.steps);
    this.root.append(element("h2", "", words.result), this.text, this.numbering, proof);
  }

  show(result) {
    this.root.hidden = !result;
    if (!result || result === this.shown) return;
    this.shown = result;
    write(this.text, result.result);
    write(this.steps, result.proof);
    this.numbering.textContent = result.numbering;
  }
}

/** The guesses last as long as the tab. */
export function questions(asked, words) {
  const root = element("section", "questions");
  const cards = element("div", "cards");
  cards.append(...asked.map((one, k) => card(one, `ggm ${location.pathname} ${k}`, words)));
  root.append(element("h2", "", words.questions), cards);
  root.hidden = !asked.length;
  return root;
}

function card({ question, answers }, key, words) {
  const root = element("div", "card");
  const verdict = element("p");
  verdict.setAttribute("role", "status");
  const guess = (choice) => {
    const [, right, text] = answers[choice] ?? [];
    options.show(choice);
    Object.assign(verdict, { textContent: text ?? "", className: right ? "right" : "" });
  };
  const options = choices(words.prediction, answers.map(([text], k) => [String(k), text]), (choice) => {
    guess(choice);
    sessionStorage.setItem(key, choice);
  });
  guess(sessionStorage.getItem(key));
  root.append(write(element("div"), question), options.root, verdict);
  return root;
}
