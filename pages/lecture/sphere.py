"""Topic 1: the Gaussian integral and the sphere."""

from ggm_core.lessons.sphere import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
