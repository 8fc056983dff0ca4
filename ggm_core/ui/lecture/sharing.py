"""A lecture page's address: opening a link, keeping the address current, and showing it as a QR code."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ggm_core.lessons import links
from ggm_core.lessons.classroom import Classroom
from ggm_core.lessons.fields import Field
from ggm_core.lessons.lesson import Lesson, Stage
from ggm_core.ui import shell
from ggm_core.ui.addresses import is_loopback, reachable_hosts
from ggm_core.ui.lecture.state import classroom, edit, enter
from ggm_core.ui.words import language, say, t

# A code any denser than this cannot be read from the back of a room, or at all.
_LONGEST_CODE = 2000


def open_link(lesson: Lesson) -> None:
    """Takes up the address that the visitor has come to. A bad one changes nothing, and leaves a message."""

    def opened(room: Classroom, address: shell.Address) -> Classroom:
        if address.mark:
            room = room.recalling(address.mark)
        if not address.link:
            return room
        stage, pinned = links.linked_stage(lesson, address.link, language())
        if address.mark:
            return room.visiting(lesson, stage.but(room.shelf.recipe), room.shelf.pinned)
        return room.visiting(lesson, stage, pinned)

    if address := _visited(lesson.address):
        edit(opened, address)


def lab_settings(page: str, fields: Mapping[str, Field]) -> dict[str, Any]:
    """The settings of a page that has no model, after any link that the visitor has come by."""
    if (address := _visited(page)) and address.link:
        usual = {name: kind.default for name, kind in fields.items()}
        edit(
            lambda room, link: room.setting(page, **usual | links.linked_settings(fields, link)), address.link
        )
    return classroom().settings_of(page, fields)


def _visited(page: str) -> shell.Address | None:
    enter(page)
    return shell.visited(page, untouched=classroom() == Classroom())


def share_stage(lesson: Lesson, stage: Stage) -> None:
    link = links.stage_link(lesson, stage, dict(classroom().shelf.pinned))
    share_menu(lesson.address, link, stage.recipe.mark if stage.recipe.private else None)


def share_menu(page: str, link: str | None, mark: str | None = None) -> None:
    """Also puts the link into the browser's address."""
    shell.show_address(shell.Address(link, mark))
    menu = st.popover(t("share.menu"), icon=":material/qr_code_2:", key="share", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=430, horizontal_alignment="center", gap="xsmall"):
        if link is None:
            say(t("share.private"))
            return
        address, local = _address(page, link)
        if len(address) <= _LONGEST_CODE:
            import segno

            st.image(segno.make_qr(address, error="l").png_data_uri(scale=8, border=2), width=340)
        else:
            say(t("share.no_code"), tone="note")
        st.code(address, language=None)
        say(t("share.local" if local else "share.about"), tone="quiet")


def _address(page: str, link: str) -> tuple[str, bool]:
    """The lecturer's browser says "localhost", where the students need the machine's own address."""
    parts = urlsplit(st.context.url or "http://localhost")
    local = is_loopback(parts.hostname or "")
    if local and (hosts := reachable_hosts(st.get_option("server.address") or "localhost")):
        parts, local = parts._replace(netloc=f"{hosts[0]}:{st.get_option('server.port')}"), False
    path = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + f"/{page}"
    return parts._replace(path=path, query=urlencode({"lang": language(), "s": link})).geturl(), local
