// Connects boards to Streamlit: loads the libraries once, and keeps each board alive across reruns.
import { Board } from "./board.js";
import { element } from "./dom.js";

// More events than a reader can make during one rerun.
const REPEATED = 15;

const boards = new Map();
let libraries = null;
let serial = Date.now();

function load(tag, attributes) {
  return new Promise((onload, onerror) => document.head.append(Object.assign(element(tag), attributes, { onload, onerror })));
}

function loadLibraries(assets) {
  libraries ??= Promise.all([
    load("link", { rel: "stylesheet", href: `${assets}/board.css` }),
    load("script", { src: `${assets}/plotly.min.js` }),
    load("script", { src: `${assets}/vis-network.min.js` }),
  ]);
  return libraries;
}

function entryFor(id) {
  if (!boards.has(id)) {
    const entry = { events: [] };
    // Streamlit may merge quick changes, so each one repeats the recent events; Python skips those it has seen.
    entry.board = new Board((event) => {
      entry.events = [...entry.events.slice(-REPEATED), { ...event, serial: ++serial }];
      entry.component.setStateValue("events", entry.events);
      return serial;
    });
    boards.set(id, entry);
  }
  return boards.get(id);
}

async function board(message, component) {
  await loadLibraries(message.assets);
  const entry = entryFor(message.id);
  entry.component = component;
  if (entry.board.root.parentNode !== component.parentElement) component.parentElement.append(entry.board.root);
  entry.board.update(message);
  for (const [id, other] of boards) {
    if (!other.component || other.board.root.isConnected) continue;
    other.board.destroy();
    boards.delete(id);
  }
}

function frames(message) {
  entryFor(message.id).board.live.receive(message);
}

/** Keeps the address true without adding steps to the browser's history. */
function page({ language, query, assets }) {
  // Setting the language restyles the whole document, even to the same value.
  if (document.documentElement.lang !== language) document.documentElement.lang = language;
  const search = `?${new URLSearchParams(query)}`;
  if (location.search !== search) history.replaceState(history.state, "", location.pathname + search);
  loadLibraries(assets);
}

export function receive(message, component) {
  return { board, frames, page }[message.kind](message, component);
}
