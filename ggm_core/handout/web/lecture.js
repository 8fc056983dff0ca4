// A page of the take-home lecture. Its address holds the language, the scene and the state.
import { turnPages } from "./clicker.js";
import { element } from "./dom.js";
import { unpack } from "./pool.js";
import { Result, questions } from "./prose.js";
import { Player } from "./scene.js";
import { choices, menu, press } from "./widgets.js";

const main = document.querySelector("main");
const scenes = new Map();
let pages = null;
let player = null;
let drawn = 0;

export async function open(packed) {
  // The board measures its text, so the typeface must be there first.
  [pages] = await Promise.all([unpack(packed), document.fonts.load(getComputedStyle(main).font)]);
  turnPages(() => query().has("projector"));
  addEventListener("hashchange", draw);
  await draw();
}

function query() {
  return new URLSearchParams(location.search);
}

function load({ name, file }) {
  const script = (onload, onerror) => document.head.append(Object.assign(element("script"), { src: file, onload, onerror }));
  const read = async () => {
    if (file) await new Promise(script);
    return unpack(ggmScenes[name]);
  };
  if (!scenes.has(name)) scenes.set(name, read());
  return scenes.get(name);
}

/** Changes the address, with no step in the history. */
function visit(search, place) {
  history.replaceState(null, "", `?${search}#${new URLSearchParams(place)}`);
}

async function draw() {
  const [search, place, turn] = [query(), new URLSearchParams(location.hash.slice(1)), ++drawn];
  const language = Object.hasOwn(pages, search.get("lang")) ? search.get("lang") : document.documentElement.lang;
  const page = pages[language];
  const entry = page.scenes.find(({ name }) => name === place.get("scene")) ?? page.scenes[0];
  const preset = page.presets.find(({ name, scene }) => name === place.get("preset") && scene === entry.name);
  const scene = (await load(entry))[language];
  if (turn !== drawn) return;
  search.set("lang", language);
  document.documentElement.lang = language;
  document.documentElement.classList.toggle("projector", search.has("projector"));
  document.title = page.title;

  const start = scene.starts[preset?.name ?? ""];
  const [lead, result] = [element("p", "lead"), new Result(page.words)];
  const where = { scene: entry.name, ...(preset && { preset: preset.name }) };
  player?.board.destroy();
  player = new Player(scene, page.words, page.places, (frame) => {
    const opening = player.number === start && player.step === (player.state.step ?? 0);
    lead.textContent = preset && opening ? preset.why : scene.lead;
    result.show(frame.result);
    visit(search, { ...where, state: player.number, step: player.step });
  });
  player.board.live.input.addEventListener("input", ({ target }) => result.show(player.state.frames[target.value].result));

  const controls = element("div", "row");
  if (page.scenes.length > 1) {
    const tabs = choices(page.words.scene, page.scenes.map(({ name, title }) => [name, title]), (name) => redraw(search, { scene: name }));
    tabs.show(entry.name);
    controls.append(tabs.root);
  }
  controls.append(...player.controls);
  const focus = [...main.querySelectorAll("button, select")].find((one) => one === document.activeElement);
  main.replaceChildren(
    heading(page, search), controls, lead, element("p", "note", scene.note), player.message, player.board.root,
    result.root, questions(page.questions, page.words), element("p", "about quiet", page.about), contents(page, search),
  );
  const number = (name) => (place.has(name) ? Number(place.get(name)) || 0 : undefined);
  player.begin(start, number("state"), number("step"));
  [...main.querySelectorAll("button, select")].find((one) => one.textContent === focus?.textContent)?.focus();
}

function redraw(search, place = location.hash.slice(1)) {
  visit(search, place);
  draw();
}

function link([file, title], search, className = "") {
  return Object.assign(element("a", className, title), { href: `${file}?${search}` });
}

function heading(page, search) {
  const { words, presets, ways } = page;
  const root = element("header", "row");
  root.append(element("h1", "", page.title));
  if (presets.length) {
    const choose = (preset) => redraw(search, { scene: presets.find(({ name }) => name === preset).scene, preset });
    root.append(menu(words.presets, presets.map(({ name, title }) => [name, title]), choose).root);
  }
  const setting = (name, value) => {
    if (value) search.set(name, value);
    else search.delete(name);
    redraw(search);
  };
  const languages = choices("Language · 语言", Object.keys(pages).map((code) => [code, pages[code].language]), (code) => setting("lang", code));
  languages.show(search.get("lang"));
  const projected = search.has("projector");
  const projector = press(projected ? words.leave_projector : words.projector, () => setting("projector", projected ? null : "1"));
  projector.classList.add("projecting");
  root.append(languages.root, projector);
  for (const [way, arrow] of [["previous", "←"], ["next", "→"]]) {
    if (!ways?.[way]) continue;
    const step = link([ways[way][0], arrow], search, `plain ggm-way-${way}`);
    step.title = `${words[way]}: ${ways[way][1]}`;
    step.setAttribute("aria-label", step.title);
    root.append(step);
  }
  return root;
}

function contents(page, search) {
  const root = element("nav", "row");
  root.setAttribute("aria-label", page.words.pages);
  for (const one of page.pages ?? []) {
    root.append(link(one, search, "plain"));
    if (one[0] === page.here) root.lastChild.setAttribute("aria-current", "page");
  }
  return root;
}
