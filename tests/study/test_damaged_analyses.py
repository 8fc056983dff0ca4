"""A damaged saved analysis is refused, or it opens and can be saved again."""

import json
import random

from ggm_core import bootstrap, estimate, load_example
from ggm_core.errors import GGMError
from ggm_core.study.saved import analysis_bytes, open_analysis

STRAYS = [
    None,
    True,
    -1,
    0,
    0.5,
    10**30,
    10**400,
    1e308,
    float("nan"),
    float("inf"),
    "",
    "x",
    "\ud800",
    [],
    [[]],
    {},
]


def places(node):
    """Each container with each of its keys, but only the start of a list."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(min(len(node), 2)):
            yield node, key
            yield from places(node[key])


def mutants(count, seed):
    fit, chance = estimate(load_example("marks")), random.Random(seed)
    record = json.loads(analysis_bytes(fit, bootstrap(fit, resamples=5, seed=1)))
    spots = list(places(record))
    for _ in range(count):
        node, key = chance.choice(spots)
        kept, node[key] = node[key], chance.choice(STRAYS)
        yield json.dumps(record).encode()
        node[key] = kept


def test_what_opens_can_be_saved_again():
    outcomes = set()
    for content in mutants(400, seed=0):
        try:
            picture = open_analysis(content)
        except GGMError as refusal:
            assert refusal.text("en") != refusal.text("zh")
            outcomes.add("refused")
        else:
            assert open_analysis(analysis_bytes(picture)).fit.model.names == picture.fit.model.names
            outcomes.add("opened")
    assert outcomes == {"opened", "refused"}
