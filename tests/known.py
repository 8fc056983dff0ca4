"""Facts and inputs that several tests share."""

import json
from pathlib import Path

import numpy as np
from hypothesis import strategies

from ggm_core import Gaussian
from ggm_core.data.examples import example_bytes

CASES = Path(__file__).parent / "fixtures" / "cases"
R_ANSWERS = json.loads((CASES.parent / "r_answers.json").read_text("utf-8"))
AWKWARD = "<b>x</b></script> href $a_b$"
BUTTERFLY = {
    frozenset(pair)
    for a, b in (("mechanics", "vectors"), ("analysis", "statistics"))
    for pair in ((a, b), (a, "algebra"), (b, "algebra"))
}


@strategies.composite
def models(draw, smallest=3, largest=7):
    """A Gaussian on a random graph, with a mean."""
    size = draw(strategies.integers(smallest, largest))
    rng = np.random.default_rng(draw(strategies.integers(0, 10**6)))
    weights = np.triu(rng.uniform(0.2, 1, (size, size)) * rng.choice([-1, 0, 0, 1], (size, size)), 1)
    weights += weights.T
    omega = weights + np.diag(np.abs(weights).sum(1) + rng.uniform(0.1, 1, size))
    return Gaussian.from_precision(omega, rng.normal(size=size))


def five_nodes(coupling):
    """Σ of the lecture's first model: a triangle with a tail."""
    joined = np.zeros((5, 5))
    joined[[0, 0, 1, 2, 3], [1, 2, 2, 3, 4]] = 1
    return np.linalg.inv(np.eye(5) - coupling * (joined + joined.T))


def awkward_marks():
    """The exam marks under names that HTML, LaTeX, a spreadsheet or a Latin font would spoil."""
    names = f"{AWKWARD},向量,=1+1".encode()
    return example_bytes("marks").replace(b"mechanics,vectors,algebra", names)


def upper(matrix):
    return np.asarray(matrix)[np.triu_indices(len(matrix), 1)]


def pairs(graph):
    return {frozenset(edge) for edge in graph.edges}


def codes(messages):
    return [message.code for message in messages]
