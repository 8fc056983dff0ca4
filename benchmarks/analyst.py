"""A visitor without a browser, who uploads a table to the estimate page."""

import asyncio
import urllib.request
from http.cookiejar import CookieJar
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.student import Student

_NAME, _BOUNDARY = "table.csv", "end-of-the-table"


class Analyst(Student):
    BOARD = "estimate"
    uploader = ""

    async def estimate(self, table: bytes) -> float:
        """The seconds from the start of the upload until the graph has arrived."""
        await self.arrive("estimate")
        began, request = asyncio.get_running_loop().time(), BackMsg()
        request.file_urls_request.file_names.append(_NAME)
        await self.socket.send(request.SerializeToString())
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField("file_urls_response"):
            pass
        (urls,), request = reply.file_urls_response.file_urls, BackMsg()
        await asyncio.to_thread(self._put, urls.upload_url, table)
        chosen = request.rerun_script.widget_states.widgets.add(id=self.uploader).file_uploader_state_value
        chosen.uploaded_file_info.add(name=_NAME, size=len(table), file_id=urls.file_id, file_urls=urls)
        await self.rerun(request)
        self.expect_board()
        return asyncio.get_running_loop().time() - began

    def read(self, element: Any) -> None:
        super().read(element)
        self.uploader = element.file_uploader.id or self.uploader

    def _put(self, path: str, table: bytes) -> None:
        """As the page does, with the token that the server hands to every visitor in a cookie."""
        cookies = CookieJar()
        direct = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(cookies)
        )
        direct.open(f"{self.address}/_stcore/health").close()
        (token,) = (cookie.value or "" for cookie in cookies)
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{_NAME}"\r\n\r\n'
        body = b"".join([head.encode(), table, f"\r\n--{_BOUNDARY}--\r\n".encode()])
        headers = {"X-Xsrftoken": token, "Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}
        direct.open(urllib.request.Request(self.address + path, body, headers, method="PUT")).close()
