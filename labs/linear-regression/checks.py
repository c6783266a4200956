import numpy as np

from graders.checks import check

# Sums of errors can nearly cancel, which leaves float32 with few right digits.
ATOL = 1e-3


def examples(rng, size):
    """Points near a line. They have few digits and distinct x, so that a failed call can be redone by hand."""
    x = rng.choice(np.arange(-20, 51), size, replace=False) / 10
    slope, intercept = parameters(rng)
    return x, np.round(slope * x + intercept + rng.normal(size=size), 1)


def parameters(rng):
    """A weight and a bias. They differ, and keep away from 0 and 1, where many wrong formulas are right."""
    return (rng.choice(np.arange(15, 41), 2, replace=False) * rng.choice([-1, 1], 2) / 10).tolist()


def run(rng, *shares):
    """A cost history from 100, through these shares of it, each lowered a little at random."""
    return np.round(100 * np.array([1, *(np.array(shares) * rng.uniform(0.9, 1))]), 1)


@check("predict")
def predicts_each_value(t, rng):
    for size in (3, 1, 30):
        x, _ = examples(rng, size)
        t.compare(x, *parameters(rng), atol=ATOL)


@check("compute_cost")
def costs_random_lines(t, rng):
    for size in (3, 1, 8, 40):
        t.compare(*examples(rng, size), *parameters(rng), atol=ATOL)


@check("compute_gradient")
def differentiates_at_random_lines(t, rng):
    for size in (3, 1, 8, 40):
        t.compare(*examples(rng, size), *parameters(rng), atol=ATOL)


@check("descend")
def takes_the_steps(t, rng):
    # Too few steps to converge: at the bottom, wrong update rules agree with the right one.
    for size, steps in ((3, 1), (4, 2), (20, 5), (10, 15), (3, 0)):
        alpha = int(rng.integers(2, 7)) / 100
        t.compare(*examples(rng, size), *parameters(rng), t.reference.compute_gradient, alpha, steps, atol=1e-4)


@check("choose_rate")
def picks_the_best_steady_run(t, rng):
    # From the smallest rate to the largest.
    histories = np.array(
        [
            run(rng, 0.95, 0.9, 0.85, 0.8),  # 0: slow
            run(rng, 0.5, 0.3, 0.22, 0.2),  # 1: good
            run(rng, 0.4, 0.15, 0.15, 0.15),  # 2: levels off
            run(rng, 0.35, 0.33, 0.31, 0.3),  # 3: starts best, and stalls
            run(rng, 0.2, 0.05, 0.08, 0.1),  # 4: ends low, but rising
            run(rng, 0.1, 0.3, 0.08, 0.05),  # 5: rises in the middle
            run(rng, 1.3, 0.5, 0.1, 0.02),  # 6: rises at once
            run(rng, 2, 5, 14, 40),  # 7: diverges
        ]
    )
    for rows in ((0, 1, 7), (0, 1, 4), (1, 3, 5, 7), (0, 1, 2), (0, 3, 6), (4, 7), (7,), (0,), range(8)):
        rates = np.sort(rng.choice(np.arange(1, 400), len(histories), replace=False)) / 1000
        order = rng.permutation(rows)
        t.compare(rates[order], histories[order])
    # One order is not left to chance: the winner comes after a run that is ruled out.
    t.compare(rates[[7, 0, 1]], histories[[7, 0, 1]])


@check("mse")
def measures_random_predictions(t, rng):
    for size in (3, 1, 8, 40):
        t.compare(*np.round(rng.normal(10, 4, (2, size)), 1))


@check("fit_line")
def predicts_like_the_best_line(t, rng):
    unseen = np.round(rng.uniform(-5, 10, (4, 1)), 1)
    for size in (6, 40):
        x, y = examples(rng, size)
        t.require(callable(t.answer), "fit_line must be a function.")
        model = t.answer(x.copy(), y.copy())
        t.require(model is not None, "fit_line() returned None. Is a `return` missing?")
        t.require(
            t.is_a(model, "LinearRegression"),
            "fit_line() must return the fitted LinearRegression itself, not its predictions, parameters or class.",
        )
        t.require(hasattr(model, "coef_"), mistake="not-fitted")
        # Fitting on a column of targets gives a column of predictions, which is as good.
        t.observe(
            lambda fit_line, x=x, y=y: np.ravel(fit_line(x.copy(), y.copy()).predict(unseen)),
            f"Your model's predictions at x = {unseen.ravel().tolist()}",
            atol=ATOL,
        )
