from graders.checks import check


@check("cost")
def costs_random_weights(t, rng):
    for size in (3, 200):
        t.compare(*t.reference.make_data(size, rng), rng.normal(size=3))


@check("descend")
def takes_the_steps(t, rng):
    t.compare(*t.reference.make_data(200, rng), rng.uniform(0.002, 0.005))
