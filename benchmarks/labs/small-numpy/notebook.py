# %%
import numpy as np


def make_data(m, rng):
    """Generates m rows of three features, and their targets."""
    X = rng.normal(size=(m, 3))
    return X, X @ rng.uniform(1, 4, 3) + rng.normal(0, 0.5, m)


# %% [markdown]
# ## The cost
# `cost(X, y, w)` returns half the mean squared error of the predictions `X @ w`.


# %%
def cost(X, y, w):
    # BEGIN SOLUTION
    return np.mean((X @ w - y) ** 2) / 2
    # END SOLUTION


# %% [markdown]
# ## Descent
# `descend(X, y, rate)` starts from zero weights, and returns them after 500 steps of gradient descent.


# %%
def descend(X, y, rate):
    # BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    for _ in range(500):
        w -= rate * X.T @ (X @ w - y) / len(y)
    return w
    # END SOLUTION
