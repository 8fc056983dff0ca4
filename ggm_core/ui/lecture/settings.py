"""The controls above a lesson's board."""

from functools import partial

from ggm_core.lessons.catalogue import TOYS
from ggm_core.lessons.fields import OneOf, Steps
from ggm_core.lessons.lesson import Lesson, Stage
from ggm_core.lessons.recipe import Recipe
from ggm_core.ui import controls
from ggm_core.ui.lecture.state import classroom
from ggm_core.ui.words import t


def preset_menu(lesson: Lesson, stage: Stage) -> None:
    controls.actions(
        t("lesson.presets"),
        f"presets-{lesson.topic}",
        list(lesson.presets),
        lambda name: classroom().change(lesson, partial(lesson.preset, name=name)),
        icon=":material/lightbulb:",
        format_func=lambda name: stage.t(f"preset.{name}.name"),
    )


def scene_controls(lesson: Lesson, stage: Stage) -> None:
    store, scene = classroom().settings_of(lesson), lesson.scenes[stage["scene"]]
    if len(lesson.scenes) > 1:
        controls.choice(
            t("lesson.scene"),
            store,
            "scene",
            list(lesson.scenes),
            lambda name: stage.t(f"scene.{name}"),
            key=f"{lesson.topic}-scene",
            **controls.BARE,
        )
    if scene.uses_model:
        model_menu(stage.recipe)
    for name in scene.controls:
        label, kind, key = stage.t(f"field.{name}"), lesson.fields[name], f"{lesson.topic}-{name}"
        controls.label(label)
        if isinstance(kind, OneOf):
            controls.choice(
                label,
                store,
                name,
                kind.options,
                lambda option: stage.t(f"option.{option}"),
                key=key,
                **controls.BARE,
            )
        elif isinstance(kind, Steps):
            controls.menu(label, store, name, kind.options, kind.text, key=key, width=90, **controls.BARE)


def model_menu(recipe: Recipe) -> None:
    room = classroom()
    store: controls.Store = {"model": recipe.kind, "size": recipe.size}

    def chosen() -> None:
        name = str(store["model"])
        room.use(room.own.get(name) or Recipe.toy(name))

    controls.menu(
        t("lesson.model"),
        store,
        "model",
        [*TOYS, *room.own],
        lambda name: t(f"toy.{name}.name"),
        then=chosen,
        width=190,
        **controls.BARE,
    )
    if recipe.kind in TOYS and (sizes := TOYS[recipe.kind].sizes):
        count = {"grid": lambda size: size * size, "blocks": lambda size: 2 * size}.get(recipe.kind, int)
        controls.menu(
            t("lesson.size"),
            store,
            "size",
            sizes.options,
            lambda size: t("lesson.nodes", count=count(size)),
            then=lambda: room.use(Recipe.toy(recipe.kind, recipe.value, int(store["size"]))),
            key=f"size-{recipe.kind}",
            width=115,
            **controls.BARE,
        )
