"""One visitor's place in the lecture: the shared model, its history, and each lesson's settings."""

from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from ggm_core.errors import GGMError
from ggm_core.figures.linked import View
from ggm_core.figures.positions import Positions
from ggm_core.lessons.lesson import Lesson, Stage
from ggm_core.lessons.recipe import Recipe
from ggm_core.model.gaussian import Gaussian
from ggm_core.ui import routes
from ggm_core.ui.board import places
from ggm_core.ui.session import session_value
from ggm_core.ui.words import language


@dataclass
class Classroom:
    recipe: Recipe = field(default_factory=lambda: Recipe.toy("five"))
    history: deque[Recipe] = field(default_factory=lambda: deque(maxlen=50))
    own: dict[str, Recipe] = field(default_factory=dict)
    """The latest "built" and "data" models, which stay on the menu."""
    view: dict[str, Any] = field(default_factory=lambda: asdict(View("units")))
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    answers: dict[str, str | None] = field(default_factory=dict)
    refusal: GGMError | None = None
    """Why the last change was not made. It is shown once."""

    def settings_of(self, lesson: Lesson) -> dict[str, Any]:
        return self.settings.setdefault(lesson.address, lesson.defaults)

    def stage(self, lesson: Lesson) -> Stage:
        return Stage(
            lesson.topic, tuple(self.settings_of(lesson).items()), self.recipe, View(**self.view), language()
        )

    def use(self, recipe: Recipe) -> None:
        if recipe != self.recipe:
            self.history.append(self.recipe)
            self.recipe = recipe
        if recipe.kind in ("built", "data"):
            self.own[recipe.kind] = recipe

    def undo(self) -> None:
        if self.history:
            self.recipe = self.history.pop()

    def change(self, lesson: Lesson, step: Callable[[Stage], Stage]) -> None:
        """Moves to the stage that ``step`` returns. If it refuses, everything stays."""
        try:
            stage = step(self.stage(lesson))
        except GGMError as error:
            self.refusal = error
            return
        self.settings_of(lesson).update(stage.settings)
        self.use(stage.recipe)


def classroom() -> Classroom:
    return session_value("classroom", Classroom)


def open_model(model: Gaussian, positions: Positions) -> None:
    """Goes to the playground with a model of the visitor's data."""
    recipe = Recipe.from_data(model)
    classroom().use(recipe)
    places().replace(recipe.scope, positions)
    routes.go("gmrf")
