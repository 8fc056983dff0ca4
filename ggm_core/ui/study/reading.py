"""How the file was read, and the controls that correct each guess."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from ggm_core.data.dataset import Dataset
from ggm_core.data.layout import FileLayout
from ggm_core.data.options import SEPARATORS, ReadOptions
from ggm_core.study import edits
from ggm_core.study.study import Edit
from ggm_core.ui import controls
from ggm_core.ui.session import session_value
from ggm_core.ui.study.state import Open
from ggm_core.ui.words import say, t

_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp1252", "cp1250", "cp1251", "shift_jis", "euc_kr")
_AUTO = "\0"


def file_menu(work: Open) -> None:
    table, told = work.table, work.study.reading
    layout = table.layout if table else FileLayout("unknown")
    with st.popover(t("file.menu"), key="file"), st.container(width=560):
        say(t("file.about", name=work.study.source.name), tone="quiet")
        with controls.row():
            if sheets := work.desk.pipeline.sheets(work.study):
                _sheet_menu(work, sheets, layout.sheet or told.sheet)
            elif layout.format != "workbook":
                _guess(work, "encoding", _ENCODINGS, layout.encoding)
                names = {mark: t(f"file.choice.{name}") for name, mark in SEPARATORS.items()}
                _guess(work, "separator", list(names), layout.separator, names)
            _guess(work, "decimal", ".,", layout.decimal, {".": "1.5", ",": "1,5"})
        with controls.row():
            for option in ("header_row", "first_row", "last_row"):
                found = getattr(layout, option)
                hint = t("file.auto") if found is None else t("file.found", value=found)
                _option(work, st.number_input, option, int(option != "header_row"), step=1, placeholder=hint)
        with controls.row():
            kinds = {name: t(f"file.choice.{name}") for name in ("rows", "matrix")}
            _guess(
                work, "kind", list(kinds), ("matrix" if table.is_matrix else "rows") if table else None, kinds
            )
            codes = sorted({code for found in layout.missing_codes.values() for code in found})
            for option, offered in (("missing_codes", ["-1", "9", "99"]), ("not_missing", codes)):
                choices = list(dict.fromkeys([*offered, *getattr(told, option)]))
                _option(
                    work,
                    st.multiselect,
                    option,
                    choices,
                    accept_new_options=True,
                    placeholder=t("file.type_values"),
                )


def _sheet_menu(work: Open, sheets: Sequence[str], sheet: str | None) -> None:
    """Another sheet is another study."""
    controls.show(
        st.selectbox,
        t("file.sheet"),
        "sheet",
        sheet if sheet in sheets else sheets[0],
        lambda name: work.desk.open(work.study.source, ReadOptions(sheet=name)),
        sheets,
    )


def _corrected(option: str, value: Any) -> Edit:
    return edits.reading(**{option: None if value == _AUTO else value})


def _option(work: Open, widget: Any, option: str, *args: Any, **more: Any) -> None:
    value = getattr(work.study.reading, option)
    work.widget(widget, t(f"file.{option}"), option, value, partial(_corrected, option), *args, **more)


def _guess(
    work: Open, option: str, choices: Sequence[str], found: str | None, names: dict[str, str] | None = None
) -> None:
    told = getattr(work.study.reading, option)

    def name(choice: str) -> str:
        if choice != _AUTO:
            return (names or {}).get(choice, choice)
        return t("file.found", value=name(found)) if found and not told else t("file.auto")

    offered = list(dict.fromkeys([_AUTO, *choices, told or _AUTO]))
    edit = partial(_corrected, option)
    work.widget(st.selectbox, t(f"file.{option}"), option, told or _AUTO, edit, offered, format_func=name)


def size_input(work: Open) -> None:
    controls.label("n =")
    work.widget(
        st.number_input,
        t("file.n"),
        "n",
        work.study.n,
        lambda n: edits.setting(n=n),
        min(3, work.study.n or 3),
        10**15,
        step=1,
        placeholder=t("file.n"),
        width=150,
        **controls.BARE,
    )


def word_orders(work: Open, table: Dataset) -> None:
    """One order for each set of answers, whether it is waiting or has been applied."""
    if not work.rereadable:
        return
    applied: dict[tuple[str, ...], list[str]] = {}
    for column in table.columns:
        if column.order:
            applied.setdefault(column.order, []).append(column.name)
    scales = [(answers, names, True) for answers, names in applied.items()]
    scales += [(scale.answers, list(scale.columns), scale.suggested) for scale in table.scales]
    drafts: dict[str, Any] = session_value("orders", dict)
    for answers, names, ordered in scales:
        field = repr((work.key, answers, ordered))
        drafts.setdefault(field, list(answers) if ordered else [])
        say(t("file.order_for", names=names), tone="quiet")
        with controls.row():
            draft = controls.bound(
                st.multiselect,
                t("file.order"),
                drafts,
                field,
                answers,
                placeholder=t("file.order"),
                select_all=False,
                **controls.BARE,
            )
            st.button(
                t("file.apply_order"),
                key=f"apply-{field}",
                on_click=lambda field=field: work.edit(edits.word_order(drafts.pop(field))),
                disabled=len(draft) < len(answers) or tuple(draft) in applied,
            )
