"""A visitor without a browser, who speaks Streamlit's protocol. Forty browsers would swamp the machine."""

import json
import secrets
import time
from typing import Any, Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import Missing

try:
    from websockets.asyncio.client import connect
except ImportError:
    raise Missing('this needs websockets: pip install -e ".[bench]"') from None


class Student:
    """Each action returns the seconds until the page's script has finished and all of it has arrived."""

    BOARD = "lecture"

    def __init__(self, address: str, language: str) -> None:
        self.address, self.language = address, language
        self.errors: list[str] = []
        self.page, self.serial = "", 0
        self.tab = {"secret": secrets.token_hex(16), "id": secrets.token_hex(16), "kept": False}
        self.board_id, self.answer = "", BackMsg()
        self.board: dict[str, Any] = {}
        self.cache: dict[str, ForwardMsg] = {}

    async def __aenter__(self) -> Self:
        stream = f"{self.address.replace('http', 'ws')}/_stcore/stream"
        self.socket = await connect(stream, subprotocols=["streamlit"], max_size=None, proxy=None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def arrive(self, page: str) -> float:
        self.page = page
        seconds = await self.rerun(BackMsg())
        if self.answer.HasField("rerun_script"):
            answer, self.answer = self.answer, BackMsg()
            seconds += await self.rerun(answer)
        return seconds

    async def open(self, page: str) -> float:
        seconds = await self.arrive(page)
        self.expect_board()
        return seconds

    async def reload(self) -> float:
        """A new session of the same tab, which must find its slider where it was."""
        before, self.cache = self._value(), {}
        await self.__aexit__()
        await self.__aenter__()
        seconds = await self.open(self.page)
        if self._value() != before:
            self.errors.append(f"{self.page}: a reload moved the slider from {before}")
        return seconds

    async def slide(self, share: float) -> float:
        """Lets go of the live slider at this share of its length."""
        slider, request = self.board["slider"], BackMsg()
        index, self.serial = int(share * len(slider["texts"])), self.serial + 1
        event = {"type": "slide", "index": index, "stamp": slider["stamp"], "serial": self.serial}
        request.rerun_script.widget_states.widgets.add(
            id=self.board_id, json_value=json.dumps({"events": [event]})
        )
        seconds = await self.rerun(request)
        if self._value() != slider["texts"][index]:
            self.errors.append(f"{self.page}: the slider did not arrive at {slider['texts'][index]}")
        return seconds

    async def rerun(self, request: BackMsg) -> float:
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
            self.read(message.delta.new_element)
        self.cache = used
        return time.perf_counter() - began

    def expect_board(self) -> None:
        if not self.board:
            self.errors.append(f"{self.page}: no board")

    def read(self, element: Any) -> None:
        component = element.bidi_component
        if element.HasField("exception") or 'ggm-say-error"' in element.html.body:
            self.errors.append(f"{self.page}: {element}")
        if component.id.endswith("-tab"):
            self._introduce(component)
        if component.id.endswith(f"board-{self.BOARD}"):
            self.board_id, self.board = component.id, json.loads(component.bytes.partition(b"\n")[0])

    def _value(self) -> str | None:
        slider = self.board.get("slider")
        return slider["texts"][slider["index"]] if slider else None

    def _introduce(self, component: Any) -> None:
        """Answers as ``ui/tab.js`` does."""
        told = json.loads(component.json)
        if "asking" not in told:
            self.tab["kept"] = told["kept"]
            return
        tab = self.tab | {"query": {"lang": self.language}, "nonce": told["asking"]}
        self.answer.rerun_script.widget_states.widgets.add(
            id=component.id, json_value=json.dumps({"tab": tab})
        )
