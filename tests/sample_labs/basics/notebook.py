# %% [markdown]
# ## Spread
#
# The spread of $m$ values is their mean squared distance from their mean $\bar x$:
#
# $$s = \frac{1}{m} \sum_{i=1}^{m} (x_i - \bar x)^2$$
#
# ![Values around their mean](figures/spread.png)

# %%
import numpy as np


# %%
def spread(x):
    # BEGIN SOLUTION
    return np.mean((x - np.mean(x)) ** 2)
    # END SOLUTION


# %% [markdown]
# `outer(a, b)` returns the table whose row `i`, column `j` holds `a[i] * b[j]`.


# %%
def outer(a, b):
    # BEGIN SOLUTION
    return a[:, None] * b
    # END SOLUTION


# %% [markdown]
# Set `weights` to the numbers in `counts.csv`, scaled to sum to 1.

# %%
# BEGIN SOLUTION
counts = np.loadtxt("counts.csv", delimiter=",")
weights = counts / counts.sum()
# END SOLUTION
