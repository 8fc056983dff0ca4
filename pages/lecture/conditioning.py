"""Topic 4: marginal and conditional distributions, by way of Σ and by way of Ω."""

from ggm_core.lessons.conditioning import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
