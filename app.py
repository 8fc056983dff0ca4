"""The dashboard's front door: configuration, language, navigation and the error boundary."""

from pathlib import Path

import streamlit as st

from ggm_core.ui import routes, shell
from ggm_core.ui.words import t

st.set_page_config(
    page_icon=str(Path(shell.__file__).with_name("icon.svg")), layout="wide", initial_sidebar_state=235
)

sections = {
    t(f"section.{section}"): [
        st.Page(
            routes.script(address), title=routes.title(address), url_path=address, default=address == "home"
        )
        for address in addresses
    ]
    for section, addresses in routes.SECTIONS.items()
}
page = st.navigation(sections, expanded=True)

shell.begin()
with shell.boundary():
    page.run()
shell.finish(page.url_path)
