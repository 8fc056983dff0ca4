"""The words around a lesson's board."""

from functools import cache, partial
from typing import Any

import streamlit as st

from ggm_core.lessons.classroom import Classroom
from ggm_core.lessons.lesson import Lesson, Question, Stage
from ggm_core.lessons.writing import figures
from ggm_core.ui import controls, routes
from ggm_core.ui.lecture.state import classroom, edit, kept, refusal
from ggm_core.ui.words import say, t


def instruction(lines: list[str]) -> None:
    """A refusal takes the place of the last line, so that the board does not jump under the hand."""
    refused = refusal()
    say(*(lines[:-1] if refused else lines), tone="lead")
    if refused:
        say(refused, tone="error")
    if kept().lost:
        with controls.row(vertical_alignment="center", gap="xsmall"):
            say(t("lesson.lost"), tone="error")
            st.button(
                t("study.dismiss"), key="dismiss-lecture", on_click=setattr, args=(kept(), "lost", False)
            )


def result(lesson: Lesson, stage: Stage) -> None:
    numbers, names = lesson.numbers(stage), stage.model.names
    with st.container(key="result"):
        st.subheader(t("lesson.result"), anchor=False)
        st.markdown(stage.t("result", **numbers))
        if lesson.scenes[stage["scene"]].uses_model and any(
            name != f"x{i}" for i, name in enumerate(names, 1)
        ):
            say(
                t("lesson.numbering", names=[f"{i} = {name}" for i, name in enumerate(names, 1)]),
                tone="quiet",
            )
        with st.expander(t("lesson.proof")):
            st.markdown(stage.t("proof", **numbers))


def questions(lesson: Lesson, stage: Stage) -> None:
    st.subheader(t("lesson.questions"), anchor=False)
    answers = classroom().answers
    for (name, question), column in zip(
        lesson.questions.items(), st.columns(len(lesson.questions)), strict=True
    ):
        field = f"{lesson.topic}-ask-{name}"
        guess = answers[field] if answers.get(field) in question.options else None
        with column.container(border=True, height="stretch"):
            st.markdown(stage.t(f"ask.{name}.question"))
            controls.show(
                st.segmented_control,
                t("lesson.prediction"),
                field,
                guess,
                partial(edit, Classroom.answering, field),
                question.options,
                format_func=_option,
                required=True,
                **controls.BARE,
            )
            if guess is not None:
                right, values = _solved(question)
                verdict = t("lesson.right") if guess == right else t("lesson.wrong", answer=_option(right))
                say(
                    f"{verdict} {stage.t(f'ask.{name}.answer', **values)}",
                    tone="yes" if guess == right else "plain",
                )


def neighbours(lesson: Lesson) -> None:
    place = routes.LECTURE.index(lesson.address)
    with controls.row(horizontal_alignment="distribute", key="ways"):
        routes.link(("home", *routes.LECTURE)[place], icon=":material/arrow_back:")
        routes.link(
            (*routes.LECTURE, "recovery")[place + 1], icon=":material/arrow_forward:", icon_position="right"
        )


def _option(option: str) -> str:
    return option if option.isdigit() else t(f"answer.{option}")


@cache
def _solved(question: Question) -> tuple[str, dict[str, Any]]:
    right, values = question.solve()
    return right, {
        name: figures(value, 3) if isinstance(value, float) else value for name, value in values.items()
    }
