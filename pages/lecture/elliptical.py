"""Topic 3: elliptical distributions share contours and partial correlations, but not independence."""

from ggm_core.lessons.elliptical import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
