"""Topic 2: generating distributions from a radius and a direction, or from an energy."""

from ggm_core.lessons.boltzmann import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
