// Tells Python which tab this is. The secret lives in sessionStorage, which no other tab or address can reach.
const STORE = "ggm-tab";

function random() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function write(tab) {
  sessionStorage.setItem(STORE, JSON.stringify(tab));
}

function identity() {
  const stored = JSON.parse(sessionStorage.getItem(STORE));
  // A duplicated tab gets a copy of the storage while its original is still open.
  const tab = !stored ? { secret: random(), id: random() } : stored.open ? { ...stored, id: random(), original: stored.id } : stored;
  const mark = (open) => write(Object.assign(tab, { open }));
  mark(true);
  addEventListener("pagehide", () => mark(false));
  addEventListener("pageshow", () => mark(true));
  addEventListener("beforeunload", (event) => window.ggmUnsaved && event.preventDefault());
  // Streamlit reconnects without running the page, and a new session would swallow the next click.
  const app = document.querySelector("[data-test-connection-state]");
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && window.ggmTell("tab", { woke: random() })).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  });
  return tab;
}

export default function ({ data, setStateValue }) {
  const tab = (window.ggmTab ??= identity());
  window.ggmTell = setStateValue;
  if (data.asking) {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    if (window.ggmAnswered !== data.asking) setStateValue("tab", { ...tab, query, nonce: data.asking });
    window.ggmAnswered = data.asking;
  } else {
    window.ggmUnsaved = data.unsaved;
    write(Object.assign(tab, { kept: data.kept, original: null }));
  }
}
