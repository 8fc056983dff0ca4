"""Topic 9: a positive density is Markov exactly when it is a product over cliques."""

from ggm_core.lessons.hammersley_clifford import LESSON
from ggm_core.ui.lecture.page import show_lesson

show_lesson(LESSON)
