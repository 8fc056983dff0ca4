"""A visitor without a browser, who speaks Streamlit's protocol. Forty browsers would swamp the machine."""

import json
import secrets
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import Missing

try:
    from websockets.asyncio.client import connect
except ImportError:
    raise Missing('this needs websockets: pip install -e ".[bench]"') from None


class Student:
    """Each action returns the seconds until the page's script has finished and all of it has arrived."""

    def __init__(self, address: str, language: str) -> None:
        self.address, self.language = address, language
        self.errors: list[str] = []
        self.page, self.serial = "", 0
        self.board_id, self.answer = "", BackMsg()
        self.board: dict[str, Any] = {}
        self.cache: dict[str, ForwardMsg] = {}

    async def __aenter__(self) -> "Student":
        stream = f"{self.address.replace('http', 'ws')}/_stcore/stream"
        self.socket = await connect(stream, subprotocols=["streamlit"], max_size=None, proxy=None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def open(self, page: str) -> float:
        self.page = page
        seconds = await self._rerun(BackMsg())
        if self.answer.HasField("rerun_script"):
            answer, self.answer = self.answer, BackMsg()
            seconds += await self._rerun(answer)
        if not self.board:
            self.errors.append(f"{self.page}: no board")
        return seconds

    async def slide(self, share: float) -> float:
        """Lets go of the live slider at this share of its length."""
        slider, request = self.board["slider"], BackMsg()
        index, self.serial = int(share * len(slider["texts"])), self.serial + 1
        event = {"type": "slide", "index": index, "stamp": slider["stamp"], "serial": self.serial}
        request.rerun_script.widget_states.widgets.add(
            id=self.board_id, json_value=json.dumps({"events": [event]})
        )
        seconds = await self._rerun(request)
        if self.board["slider"]["texts"][self.board["slider"]["index"]] != slider["texts"][index]:
            self.errors.append(f"{self.page}: the slider did not arrive at {slider['texts'][index]}")
        return seconds

    async def _rerun(self, request: BackMsg) -> float:
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = f"lang={self.language}"
        request.rerun_script.cached_message_hashes.extend(self.cache)
        began, self.board, used = time.perf_counter(), {}, {}
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            if message.HasField("script_finished"):
                break
            message = self.cache.get(message.ref_hash, message)
            if message.metadata.cacheable:
                used[message.hash] = message
            self._read(message.delta.new_element)
        self.cache = used
        return time.perf_counter() - began

    def _introduce(self, component: Any) -> None:
        """Answers as ``ui/tab.js`` does in a new tab."""
        if asking := json.loads(component.json).get("asking"):
            names = {"secret": secrets.token_hex(16), "id": secrets.token_hex(16)}
            tab = names | {"query": {"lang": self.language}, "nonce": asking}
            self.answer.rerun_script.widget_states.widgets.add(
                id=component.id, json_value=json.dumps({"tab": tab})
            )

    def _read(self, element: Any) -> None:
        if element.HasField("exception") or 'ggm-say-error"' in element.html.body:
            self.errors.append(f"{self.page}: {element}")
        if element.bidi_component.id.endswith("-tab"):
            self._introduce(element.bidi_component)
        if element.bidi_component.id.endswith("board-lecture"):
            self.board_id, self.board = (
                element.bidi_component.id,
                json.loads(json.loads(element.bidi_component.json)),
            )
