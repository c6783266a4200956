# %% spread: sums
# Your spread grows with the number of values. What do you divide by?
def spread(x):
    return np.sum((x - np.mean(x)) ** 2)


# %% spread: no-centre
# Distances are measured from the mean, not from zero.
def spread(x):
    return np.mean(x**2)


# %% outer: adds
# Each entry is a product, not a sum.
def outer(a, b):
    return a[:, None] + b


# %% weights: by-largest
# The largest weight is 1, but it is their sum that should be.
weights = counts / counts.max()
