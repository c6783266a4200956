import numpy as np

from graders.checks import check


@check("spread")
def on_random_values(t, rng):
    for size in (3, 40):
        t.compare(rng.normal(size=size))


@check("spread")
def on_large_values(t):
    t.compare(np.array([918273.0, 918275.0, 918280.0]))


@check("outer")
def on_random_vectors(t, rng):
    t.compare(rng.normal(size=2), rng.normal(size=3))
    t.compare(rng.normal(size=3), rng.normal(size=3))


@check("weights", public=True)
def equals_the_reference(t):
    t.observe(lambda weights: weights, "weights")
