"""Topic 8: separation in the graph, and the three Markov properties."""

from ggm_core.lessons.markov import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
