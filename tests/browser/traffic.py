"""Counts the bytes on a page's sockets."""


class Meter:
    """Make it before the page is opened."""

    def __init__(self, page):
        self.received = self.sent = 0
        page.on("websocket", self._watch)

    def _watch(self, socket):
        socket.on("framereceived", lambda frame: setattr(self, "received", self.received + len(frame)))
        socket.on("framesent", lambda frame: setattr(self, "sent", self.sent + len(frame)))

    def during(self, act):
        """The bytes received and sent."""
        self.received = self.sent = 0
        act()
        return self.received, self.sent
