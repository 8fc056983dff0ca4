"""Topic 6: full conditionals and partial correlations are read from Ω."""

from ggm_core.lessons.partial_correlation import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
