"""How the file was read, and the controls that correct each guess."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from ggm_core.data.dataset import Dataset
from ggm_core.data.layout import FileLayout
from ggm_core.data.options import SEPARATORS
from ggm_core.errors import GGMError
from ggm_core.study.saved import is_analysis
from ggm_core.ui import controls
from ggm_core.ui.session import session_value
from ggm_core.ui.study.state import File, study
from ggm_core.ui.words import say, t

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252", "cp1250", "cp1251", "shift_jis", "euc_kr")
_AUTO = "\0"


def file_menu() -> None:
    work = study()
    if not (file := work.file) or is_analysis(file.name, file.content):
        return
    known = work.table is not None and work.table_file is file
    layout = work.table.layout if work.table and known else FileLayout("unknown")
    sheets = layout.sheets or (file.refusal.details.get("sheets", ()) if file.refusal else ())
    with st.popover(t("file.menu"), key="file"), st.container(width=560):
        say(t("file.about", name=file.name), tone="quiet")
        with controls.row():
            if sheets:
                _guess(file, "sheet", sheets, layout.sheet)
            elif layout.format != "workbook":
                _guess(file, "encoding", _ENCODINGS, layout.encoding)
                names = {mark: t(f"file.choice.{name}") for name, mark in SEPARATORS.items()}
                _guess(file, "separator", list(names), layout.separator, names)
            _guess(file, "decimal", ".,", layout.decimal, {".": "1.5", ",": "1,5"})
        with controls.row():
            for option in ("header_row", "first_row", "last_row"):
                found = (
                    t("file.found", value=getattr(layout, option))
                    if getattr(layout, option) is not None
                    else t("file.auto")
                )
                controls.bound(
                    st.number_input,
                    t(f"file.{option}"),
                    file.options,
                    option,
                    int(option != "header_row"),
                    value=None,
                    step=1,
                    placeholder=found,
                )
        with controls.row():
            kind = ("matrix" if work.table.is_matrix else "rows") if work.table and known else None
            _guess(
                file,
                "kind",
                ("rows", "matrix"),
                kind,
                {name: t(f"file.choice.{name}") for name in ("rows", "matrix")},
            )
            codes = sorted({code for found in layout.missing_codes.values() for code in found})
            for option, offered in (("missing_codes", ["-1", "9", "99"]), ("not_missing", codes)):
                controls.bound(
                    st.multiselect,
                    t(f"file.{option}"),
                    file.options,
                    option,
                    list(dict.fromkeys([*offered, *file.options[option]])),
                    accept_new_options=True,
                    placeholder=t("file.type_values"),
                )


def _guess(
    file: File, option: str, choices: Sequence[str], found: str | None, names: dict[str, str] | None = None
) -> None:
    def name(choice: str) -> str:
        if choice != _AUTO:
            return (names or {}).get(choice, choice)
        return t("file.found", value=name(found)) if found and not file.options[option] else t("file.auto")

    store = {option: file.options[option] or _AUTO}
    controls.menu(
        t(f"file.{option}"),
        store,
        option,
        [_AUTO, *choices],
        name,
        key=f"{option}-{name(_AUTO)}",
        then=lambda: file.options.update({option: None if store[option] == _AUTO else store[option]}),
    )


def column_menu(table: Dataset) -> None:
    work, usable = study(), [column.name for column in table.columns if column.usable]
    store = {
        "columns": [
            column.name
            for column in table.columns
            if column.usable and work.used.get(column.name, column.used)
        ]
    }

    def chosen() -> None:
        work.use(usable, False)
        work.use(store["columns"])

    with st.popover(
        t("estimate.variables", used=len(store["columns"]), total=len(table.columns)), key="variables"
    ):
        controls.bound(
            st.multiselect, t("estimate.choose_columns"), store, "columns", usable, then=chosen, width=560
        )


def size_input() -> None:
    controls.label("n =")
    controls.bound(
        st.number_input,
        t("file.n"),
        study().size,
        "n",
        3,
        10**12,
        value=None,
        step=1,
        placeholder=t("file.n"),
        label_visibility="collapsed",
        width=150,
    )


def word_orders(table: Dataset) -> None:
    """One order for each set of answers, whether it is waiting or has been applied."""
    work = study()
    if not (file := work.table_file):
        return
    applied: dict[tuple[str, ...], list[str]] = {}
    for column in table.columns:
        if column.order:
            applied.setdefault(column.order, []).append(column.name)
    scales = [(answers, names, True) for answers, names in applied.items()]
    scales += [(scale.answers, list(scale.columns), scale.suggested) for scale in table.scales]
    drafts: dict[str, Any] = session_value("orders", dict)

    def apply(field: str) -> None:
        order = tuple(drafts[field])
        file.options["word_orders"] = (
            order,
            *(old for old in file.options["word_orders"] if set(old) != set(order)),
        )

    for answers, names, ordered in scales:
        field = repr(sorted(answers))
        drafts.setdefault(field, list(answers) if ordered else [])
        say(t("file.order_for", names=names), tone="quiet")
        with controls.row():
            controls.bound(
                st.multiselect,
                t("file.order"),
                drafts,
                field,
                answers,
                placeholder=t("file.order"),
                label_visibility="collapsed",
                select_all=False,
            )
            ready = len(drafts[field]) == len(answers) and tuple(drafts[field]) not in applied
            st.button(
                t("file.apply_order"), key=f"apply-{field}", on_click=apply, args=(field,), disabled=not ready
            )


def data_section(table: Dataset, data: Dataset) -> None:
    """``data`` is the table as the fit uses it."""
    layout = table.layout
    if layout.first_row:
        header = t("file.header_in", row=layout.header_row) if layout.header_row else t("file.no_header")
        say(t("file.rows", count=table.rows, first=layout.first_row, last=layout.last_row, header=header))
    _column_editor(table, data)
    word_orders(table)
    say(t("file.preview"), tone="quiet")
    preview = table.preview(50)
    st.dataframe(
        preview.set_axis([f"c{j}" for j in range(len(table.columns))], axis=1),
        column_config={f"c{j}": column.name for j, column in enumerate(table.columns)},
        hide_index=not table.is_matrix,
        height=min(250, 36 * len(preview) + 38),
        placeholder="",
    )


def _column_editor(table: Dataset, data: Dataset) -> None:
    work = study()
    covariates = work.choices.common["covariates"]

    def role(column: Any) -> str:
        if column.name in covariates:
            return t("file.covariate")
        return t("file.aside", reason=column.reason) if column.reason else t("file.variable")

    def edited(row: int, field: str, value: Any) -> None:
        name = table.columns[row].name
        try:
            if value:  # Trying the edit gives the reason why it cannot be made.
                table.select([*table.names, name]) if field == "used" else table.declare(name)
        except GGMError as error:
            work.refusal = error.with_traceback(None)
        else:
            getattr(work, field)[name] = value
            work.changed()

    frame = pd.DataFrame(
        [
            (c.used, c.name, t(f"file.type.{c.kind}"), c.kind == "ordinal", c.blanks, role(c))
            for c in data.columns
        ],
        columns=["used", "name", "type", "ordinal", "blanks", "role"],
    )
    headings = {name: t(f"file.column.{name}") for name in frame.columns}
    controls.editor(
        "columns",
        frame,
        edited,
        column_config=headings,
        disabled=["name", "type", "blanks", "role"],
        hide_index=True,
    )
