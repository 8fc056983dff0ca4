"""An analysis as one file of JSON: the data, the settings, the fitted model and how it was arranged.

The model is stored, not refitted, so the file opens to the same picture whatever a later estimator would
choose. The format is in docs/formats.md. A change to it needs a new ``VERSION`` and a migration here.
"""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ggm_core.data.column import Column
from ggm_core.data.dataset import Dataset
from ggm_core.data.layout import FileLayout
from ggm_core.data.options import ReadOptions
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import fit_sample, sample_of
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.estimation.tuning import Tuning
from ggm_core.figures.linked import View
from ggm_core.figures.positions import Positions, checked_place
from ggm_core.model.arrays import frozen
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.names import checked_names
from ggm_core.reading.read import file_contents
from ggm_core.study.picture import Picture, as_picture
from ggm_core.text import Message

FORMAT, VERSION, SUFFIX = "ggm-analysis", 1, ".ggm"
_NUMBERS = {"penalty": float, "intensity": float, "deviance": float, "df": int, "p_value": float}
_CONTENTS = ("number", "words", "text", "date", "empty")


def is_analysis(name: str, content: bytes) -> bool:
    return name.lower().endswith(SUFFIX) or f'"{FORMAT}"'.encode() in content[:100]


def analysis_bytes(subject: Fit | Picture) -> bytes:
    picture = as_picture(subject)
    fit = picture.fit
    rows, columns = np.nonzero(np.triu(fit.model.precision))
    record = {
        "format": FORMAT,
        "version": VERSION,
        "settings": fit.settings.in_force(),
        "view": asdict(picture.view) | {"size": picture.size, "colour": picture.colour},
        "groups": dict(picture.groups),
        "positions": picture.spring,
        "pinned": {name: place for name, place in picture.pinned.items() if name in fit.model.names},
        "result": {
            "names": fit.model.names,
            "mean": fit.model.mean.tolist(),
            "precision": [rows.tolist(), columns.tolist(), fit.model.precision[rows, columns].tolist()],
            "summary": [message.worded() for message in fit.summary],
            "warnings": [message.worded() for message in fit.warnings],
            "tuned": fit.tuned and [fit.tuned.penalties.tolist(), fit.tuned.scores.tolist(), fit.tuned.parts],
            **{name: getattr(fit, name) for name in _NUMBERS},
        },
        "data": _data_record(fit.data),
    }
    return json.dumps(record, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()


def save_analysis(subject: Fit | Picture, path: str | os.PathLike[str]) -> None:
    """The file holds every column of the data, whether in use or set aside."""
    Path(path).write_bytes(analysis_bytes(subject))


def open_analysis(source: str | os.PathLike[str] | bytes) -> Picture:
    """The saved picture; its ``fit`` has the data, the settings and the model."""
    content = source if isinstance(source, bytes) else file_contents(Path(source))
    try:
        record = json.loads(content)
        if record["format"] != FORMAT or record["version"] < 1:
            raise ValueError(record["format"])
        if record["version"] <= VERSION:
            with np.errstate(over="raise"):
                return _picture(record)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise GGMError("analysis_damaged") from None
    raise GGMError("analysis_newer", version=record["version"], known=VERSION)


def _data_record(data: Dataset) -> dict[str, Any]:
    return {
        "name": data.name,
        "example": data.example,
        "is_matrix": data.is_matrix,
        "n": data.matrix_n,
        "options": asdict(data.options),
        "layout": asdict(data.layout),
        "notices": [notice.worded() for notice in data.notices],
        "columns": [
            {
                "name": column.name,
                "content": column.content,
                "declared": column.declared,
                "order": column.order,
                "reason": column.reason and column.reason.worded(),
                "numbers": None if column.numbers is None else [_plain(x) for x in column.numbers.tolist()],
                "text": None if column.text is None else column.labels(),
            }
            for column in data.columns
        ],
    }


def _plain(number: float) -> float | None:
    return None if number != number else int(number) if number.is_integer() and abs(number) < 1e15 else number


def _picture(record: dict[str, Any]) -> Picture:
    view = dict(record["view"])
    size, colour = view.pop("size"), view.pop("colour")
    fit = _fit(record["result"], _dataset(record["data"]), Settings.from_mapping(record["settings"]))
    groups = {name: str(label) for name, label in record["groups"].items()}
    return Picture(
        fit, View(**view), size, colour, groups, _places(record["positions"]), _places(record["pinned"])
    )


def _places(stored: dict[str, Any]) -> Positions:
    return {name: checked_place(place) for name, place in stored.items()}


def _fit(result: dict[str, Any], data: Dataset, settings: Settings) -> Fit:
    sample = sample_of(data, settings)
    if tuple(result["names"]) != sample.names:
        raise ValueError(result["names"])
    omega, (rows, columns, values) = np.zeros_like(sample.correlation), result["precision"]
    omega[rows, columns] = omega[columns, rows] = values
    numbers: dict[str, Any] = {
        name: None if result[name] is None else kind(result[name]) for name, kind in _NUMBERS.items()
    }
    tuned = result["tuned"]
    return Fit(
        Gaussian.from_precision(omega, result["mean"], sample.names),
        data,
        sample,
        settings,
        summary=tuple(map(Message.stored, result["summary"])),
        warnings=tuple(map(Message.stored, result["warnings"])),
        tests=fit_sample(data, sample, settings).tests if settings.method == "test" else None,
        tuned=tuned and Tuning(numbers["penalty"], frozen(tuned[0]), frozen(tuned[1]), int(tuned[2])),
        **numbers,
    )


def _dataset(stored: dict[str, Any]) -> Dataset:
    columns = tuple(map(_column, stored["columns"]))
    checked_names([column.name for column in columns], len(columns))
    (_rows,) = {
        len(cells) for column in columns for cells in (column.numbers, column.text) if cells is not None
    }
    notices = tuple(map(Message.stored, stored["notices"]))
    data = Dataset(
        str(stored["name"]),
        columns,
        notices,
        FileLayout(**stored["layout"]),
        bool(stored["is_matrix"]),
        options=ReadOptions(**stored["options"]),
        example=stored["example"] and str(stored["example"]),
    )
    return data.with_n(stored["n"])


def _column(stored: dict[str, Any]) -> Column:
    numbers, text = stored["numbers"], stored["text"]
    column = Column(
        str(stored["name"]),
        _CONTENTS[_CONTENTS.index(stored["content"])],
        None if numbers is None else frozen(numbers).reshape(len(numbers)),
        None if text is None else pd.array(text, dtype="str"),
        stored["reason"] and Message.stored(stored["reason"]),
        tuple(map(str, stored["order"])),
        {None: None, "ordinal": "ordinal", "number": "number"}[stored["declared"]],
    )
    if np.isinf(column.numbers).any() if column.numbers is not None else text is None or column.used:
        raise ValueError(column.name)
    return column
