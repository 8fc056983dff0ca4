"""The playground's edits of a model, with their limits."""

from ggm_core.errors import GGMError
from ggm_core.lessons.classroom import Classroom
from ggm_core.lessons.links import LONGEST_NAME, MOST_NODES
from ggm_core.model import editing


def add_node(room: Classroom) -> Classroom:
    names = room.shelf.recipe.model.names
    if len(names) >= MOST_NODES:
        raise GGMError("too_many_nodes", most=MOST_NODES)
    name = next(f"x{k}" for k in range(len(names) + 1, 2 * len(names) + 2) if f"x{k}" not in names)
    return room.building(lambda recipe: recipe.with_nodes(lambda model: editing.with_node(model, name)))


def remove_node(room: Classroom, node: str) -> Classroom:
    if len(room.shelf.recipe.model.names) <= 2:
        raise GGMError("too_few_nodes")
    return room.building(lambda recipe: recipe.with_nodes(lambda model: editing.without_node(model, node)))


def rename_node(room: Classroom, node: str, name: str) -> Classroom:
    if not 0 < len(name) <= LONGEST_NAME:
        raise GGMError("bad_node_name", most=LONGEST_NAME)
    return room.renaming(node, name)


def set_entry(room: Classroom, matrix: str, a: str, b: str, value: float) -> Classroom:
    return room.building(lambda recipe: recipe.holding(editing.with_entry(recipe.model, matrix, a, b, value)))
