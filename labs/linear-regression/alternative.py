from itertools import pairwise

import numpy as np
from sklearn import linear_model, metrics


def predict(x, w, b):
    return [b + value * w for value in x]


def compute_cost(x, y, w, b):
    total = 0
    for i in range(x.shape[0]):
        total += (y[i] - (w * x[i] + b)) ** 2
    return total / 2 / x.shape[0]


def compute_gradient(x, y, w, b):
    design = np.column_stack([x, np.ones(len(x))]).astype(np.float32)
    return design.T @ (design @ np.float32([w, b]) - y.astype(np.float32)) / len(x)


def descend(x, y, w, b, gradient, alpha, steps):
    parameters = np.array([w, b])
    while steps > 0:
        parameters -= alpha * np.array(gradient(x, y, *parameters))
        steps -= 1
    return parameters


def choose_rate(rates, histories):
    steady = [
        (costs[-1], float(rate))
        for rate, costs in zip(rates, histories, strict=True)
        if not any(after > before for before, after in pairwise(costs))
    ]
    return min(steady)[1] if steady else None


def mse(y, y_hat):
    return metrics.mean_squared_error(y, y_hat)


def fit_line(x, y):
    model = linear_model.LinearRegression()
    model.fit([[value] for value in x], y[:, np.newaxis])
    return model
