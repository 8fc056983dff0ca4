"""A classroom in a tab's vault, as JSON. Each edited model has a file of its own, which is written once."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np

from ggm_core.errors import GGMError
from ggm_core.figures.linked import CHOICES, View
from ggm_core.figures.positions import checked_place
from ggm_core.lessons.classroom import Classroom
from ggm_core.lessons.recipe import Recipe
from ggm_core.lessons.shelf import Place, Shelf
from ggm_core.model.arrays import frozen
from ggm_core.model.gaussian import Gaussian
from ggm_core.study.frozen_map import FrozenMap
from ggm_core.study.vault import Vault

VERSION = 1
_CLASSROOM, _MODEL = "classroom.json", "lecture-model-"
_FAULTS = (GGMError, ValueError, TypeError, LookupError, AttributeError)
_MATRICES = ("mean", "covariance", "precision")


class KeptClassroom:
    def __init__(self, vault: Vault) -> None:
        self._vault, self.room = vault, Classroom()
        self.lost = False
        """Whether something in the vault could not be brought back."""
        if (content := vault.read(_CLASSROOM)) is not None:
            try:
                self.room, self.lost = _restored(json.loads(content), vault)
            except _FAULTS:
                self.lost = True
        self._kept = self.room

    @property
    def unsaved(self) -> bool:
        return "built" in self.room.shelf.models

    def keep(self) -> None:
        room = self.room
        if room == self._kept:
            return
        edited = {
            _MODEL + recipe.base_mark: recipe
            for shelf in room.steps
            for recipe in shelf.models.values()
            if recipe.base
        }
        present = set(self._vault.names(_MODEL))
        for name in edited.keys() - present:
            self._vault.write(name, _as_json(_model_record(edited[name])))
        self._vault.write(_CLASSROOM, _as_json(_record(room)))
        # After a failed write, the classroom on disk may still need them.
        if not self._vault.failure:
            for name in present - edited.keys():
                self._vault.delete(name)
        self._kept = room


def _as_json(record: dict[str, Any]) -> bytes:
    return json.dumps(record, default=dict, separators=(",", ":")).encode()


def _record(room: Classroom) -> dict[str, Any]:
    steps = [
        {
            "kind": shelf.kind,
            "places": shelf.places,
            "removed": {kind: one.removed for kind, one in shelf.models.items() if one.removed},
            "models": {
                kind: [one.origin, one.value, one.size, one.tweak, one.base_mark]
                for kind, one in shelf.models.items()
            },
        }
        for shelf in room.steps
    ]
    return {
        "version": VERSION,
        "steps": steps,
        "at": room.at,
        "view": asdict(room.view),
        "settings": room.settings,
        "answers": room.answers,
        "drawings": room.drawings,
    }


def _model_record(recipe: Recipe) -> dict[str, Any]:
    """Σ as well as Ω, because inverting one again would not give the same zeros in the other."""
    return {"drawn": recipe.drawn, "names": recipe.model.names} | {
        name: getattr(recipe.base, name).tolist() for name in _MATRICES
    }


def _restored(record: dict[str, Any], vault: Vault) -> tuple[Classroom, bool]:
    """A step whose model is damaged is left out, and the rest comes back."""
    if record["version"] != VERSION or any(record["view"][name] not in CHOICES[name] for name in CHOICES):
        raise ValueError(record["version"])

    @cache
    def edited(mark: str) -> Recipe:
        try:
            return _edited(json.loads(vault.read(_MODEL + mark) or b""), mark)
        except _FAULTS:
            # Or else the same model, built again, would pass for written.
            vault.delete(_MODEL + mark)
            raise

    steps, at = list[Shelf](), 0
    for index, step in enumerate(record["steps"]):
        with suppress(*_FAULTS):
            steps.append(_shelf(step, edited))
            if index <= record["at"]:
                at = len(steps) - 1
    settings = {
        page: FrozenMap((name, tuple(one) if isinstance(one, list) else one) for name, one in chosen.items())
        for page, chosen in record["settings"].items()
    }
    room = Classroom(
        tuple(steps) or (Shelf(),),
        at,
        View(**record["view"]),
        FrozenMap(settings),
        FrozenMap(record["answers"]),
        _places(record["drawings"]),
    )
    return room, len(steps) < len(record["steps"])


def _edited(record: dict[str, Any], mark: str) -> Recipe:
    base = Gaussian(tuple(record["names"]), *(frozen(np.array(record[name], float)) for name in _MATRICES))
    drawn = tuple((name, checked_place(place)) for name, place in record["drawn"])
    recipe = Recipe("data", 1.0, 0, base, drawn)
    if recipe.base_mark != mark:
        raise ValueError(mark)
    return recipe


def _shelf(record: dict[str, Any], edited: Callable[[str], Recipe]) -> Shelf:
    models = {}
    for kind, (origin, value, size, tweak, mark) in record["models"].items():
        recipe = edited(mark) if mark else Recipe.toy(origin)
        removed = tuple((a, b, float(weight)) for a, b, weight in record.get("removed", {}).get(kind, ()))
        models[kind] = replace(
            recipe, origin=origin, value=value, size=size, tweak=tweak and tuple(tweak), removed=removed
        )
        if not recipe.parameter[1].accepts(value):
            raise ValueError(value)
    if record["kind"] not in models:
        raise ValueError(record["kind"])
    return Shelf(record["kind"], FrozenMap(models), _places(record["places"]))


def _places(record: dict[str, Any]) -> FrozenMap[FrozenMap[Place]]:
    return FrozenMap(
        (owner, FrozenMap((name, checked_place(place)) for name, place in nodes.items()))
        for owner, nodes in record.items()
    )
