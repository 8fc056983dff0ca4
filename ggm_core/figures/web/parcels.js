// The other end of ui/parcels.py: holds each board's large panels, which Python sends only once.

const held = new Map();

/** The message's panels, or null if one of them is not here, as when the message that brought it was dropped. */
export function unpack({ id, names, digests, parts }) {
  if (!held.has(id)) held.set(id, new Map());
  const own = held.get(id);
  const panels = Object.fromEntries(names.map((name, place) => [name, JSON.parse(parts[place])]));
  for (const [name, digest] of Object.entries(digests)) {
    if (panels[name]) own.set(name, { digest, panel: panels[name] });
    if (own.get(name)?.digest === digest) panels[name] = own.get(name).panel;
  }
  return Object.keys(digests).every((name) => panels[name]) ? panels : null;
}
