// Dragged positions and zoom, by scope and variable name. A module outlives reruns and page switches.

const scopes = new Map();
let edition = null;

export function placesOf(scope) {
  if (!scopes.has(scope)) scopes.set(scope, { pinned: new Map(), zoom: null });
  return scopes.get(scope);
}

/** Python's copy wins only when it says that it has replaced the positions, as on opening a file. */
export function adopt(stored) {
  if (!stored || stored.edition === edition) return false;
  edition = stored.edition;
  scopes.clear();
  for (const [scope, name, x, y] of stored.pinned) placesOf(scope).pinned.set(name, { x, y });
  return true;
}
