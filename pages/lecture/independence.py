"""Topic 5: a density that factorises means independence."""

from ggm_core.lessons.independence import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
