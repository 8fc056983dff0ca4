"""Topic 7: the playground."""

from ggm_core.lessons.gmrf import LESSON
from ggm_core.ui.lecture import playground
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON, tools=playground.tools, beneath=playground.beneath)
