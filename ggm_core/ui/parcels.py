"""A board's panels as they go over the socket. A large one goes once, and after that by its digest.

``figures/web/parcels.js`` is the other end. It says so when it lacks a panel, and is then sent everything.
"""

import hashlib
import json
from dataclasses import dataclass, field

from ggm_core.figures.panels import Panel, Panels

# In bytes. A board of smaller panels, as on the lecture pages, costs less than a round trip for a lost one.
_SMALLEST_HELD = 16_000


@dataclass
class Parcel:
    """``names`` go with ``texts``, the panels that are sent whole. ``digests`` has each large one's."""

    names: list[str] = field(default_factory=list)
    texts: list[bytes] = field(default_factory=list)
    digests: dict[str, str] = field(default_factory=dict)


@dataclass
class Sent:
    """The last large panel of each name that one board has been sent. A panel is never changed in place.

    >>> sent, panels = Sent(), {"large": {"cells": [0.5] * 10_000}, "small": {"cells": [0.5]}}
    >>> sent.parcel(panels).names, sent.parcel(panels).names
    (['large', 'small'], ['small'])
    """

    _held: dict[str, tuple[Panel, str]] = field(default_factory=dict)

    def parcel(self, panels: Panels) -> Parcel:
        parcel = Parcel()
        for name, panel in panels.items():
            last, held = self._held.get(name, (None, ""))
            if panel is last:
                parcel.digests[name] = held
                continue
            text = json.dumps(panel, allow_nan=False, separators=(",", ":")).encode()
            if len(text) >= _SMALLEST_HELD:
                parcel.digests[name] = hashlib.sha256(text).hexdigest()[:16]
                self._held[name] = panel, parcel.digests[name]
            if parcel.digests.get(name) != held:
                parcel.names.append(name)
                parcel.texts.append(text)
        return parcel

    def forget(self) -> None:
        self._held.clear()
