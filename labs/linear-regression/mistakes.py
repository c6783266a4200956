# %% predict: no-bias
# Your line always passes through zero. What should it predict for x = 0?
def predict(x, w, b):
    return w * x


# %% predict: swapped-parameters
# The two parameters have traded jobs. Which one is the slope, and which the height at x = 0?
def predict(x, w, b):
    return b * x + w


# %% predict: scales-the-bias
# Your bias is multiplied by the weight too. At x = 0, the prediction should not depend on the weight.
def predict(x, w, b):
    return w * (x + b)


# %% predict: first-value-only
# You return only the first prediction. A `return` inside a loop ends it at once: where do you collect the others?
def predict(x, w, b):
    return w * x[0] + b


# %% compute_cost: not-halved
# Your cost is twice the expected one: it is the plain mean of the squares. Look again at what J divides by.
def compute_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2)


# %% compute_cost: multiplies-by-m
# You multiply by the number of examples where you mean to divide. Python works through `/` and `*` from left to
# right: what does `12 / 2 * 3` give?
def compute_cost(x, y, w, b):
    return np.sum((w * x + b - y) ** 2) / 2 * len(x)


# %% compute_cost: not-averaged
# Your cost grows with the number of examples. Listing every ride twice should leave it as it is.
def compute_cost(x, y, w, b):
    return np.sum((w * x + b - y) ** 2) / 2


# %% compute_cost: squares-the-sum
# Errors of +3 and -3 cancel in your cost, though both are misses. Which comes first, squaring or adding up?
def compute_cost(x, y, w, b):
    return np.sum(w * x + b - y) ** 2 / (2 * len(x))


# %% compute_cost: not-squared
# Your cost can be negative, and errors on opposite sides of the line cancel. What happens to each error before the sum?
def compute_cost(x, y, w, b):
    return np.sum(w * x + b - y) / (2 * len(x))


# %% compute_cost: last-example-only
# Only the last example counts in your cost. Does your loop add to the total each time round, or replace it?
def compute_cost(x, y, w, b):
    return (w * x[-1] + b - y[-1]) ** 2 / (2 * len(x))


# %% compute_cost: first-example-only
# Only the first example counts in your cost. A `return` inside a loop ends it at once: check the indentation.
def compute_cost(x, y, w, b):
    return (w * x[0] + b - y[0]) ** 2 / (2 * len(x))


# %% compute_cost: divides-in-the-loop
# You divide the running total each time round the loop, so early examples fade away. How often does J divide?
def compute_cost(x, y, w, b):
    total = 0
    for error in w * x + b - y:
        total = (total + error**2) / (2 * len(x))
    return total


# %% compute_gradient: flipped-errors
# Both derivatives have the wrong sign. The square hid the order of the subtraction in the cost, but here it matters:
# when a prediction is too high, should its error be positive or negative?
def compute_gradient(x, y, w, b):
    errors = y - (w * x + b)
    return np.mean(errors * x), np.mean(errors)


# %% compute_gradient: no-feature
# Your dj_db is right, but dj_dw is the same number. A change in w moves the prediction more for a long ride than for
# a short one. Where does the formula allow for that?
def compute_gradient(x, y, w, b):
    errors = w * x + b - y
    return np.mean(errors), np.mean(errors)


# %% compute_gradient: not-averaged
# Your gradient grows with the number of examples. The cost is an average, so what must its derivatives be?
def compute_gradient(x, y, w, b):
    errors = w * x + b - y
    return np.sum(errors * x), np.sum(errors)


# %% compute_gradient: still-halved
# Both derivatives are half their right size. Differentiating a square brings down a 2: what becomes of the cost's 2?
def compute_gradient(x, y, w, b):
    errors = w * x + b - y
    return np.mean(errors * x) / 2, np.mean(errors) / 2


# %% compute_gradient: last-example-only
# Only the last example counts in your gradient. Does your loop add to the totals each time round, or replace them?
def compute_gradient(x, y, w, b):
    error = w * x[-1] + b - y[-1]
    return error * x[-1] / len(x), error / len(x)


# %% descend: climbs
# Your steps raise the cost. The gradient points uphill: which way do you want to go?
def descend(x, y, w, b, gradient, alpha, steps):
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w + alpha * dj_dw, b + alpha * dj_db
    return w, b


# %% descend: one-after-the-other
# Your b is updated with a gradient that was measured after w had moved. Both updates belong to one step, from one
# place. How many gradients does a step need?
def descend(x, y, w, b, gradient, alpha, steps):
    for _ in range(steps):
        w = w - alpha * gradient(x, y, w, b)[0]
        b = b - alpha * gradient(x, y, w, b)[1]
    return w, b


# %% descend: stale-gradient
# Your first step is right, but every later one repeats it. The slope changes as you move: when do you measure it?
def descend(x, y, w, b, gradient, alpha, steps):
    dj_dw, dj_db = gradient(x, y, w, b)
    return w - steps * alpha * dj_dw, b - steps * alpha * dj_db


# %% descend: one-step-short
# You take one step too few. Count how often your loop runs when `steps` is 1.
def descend(x, y, w, b, gradient, alpha, steps):
    for _ in range(1, steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
    return w, b


# %% descend: one-step-only
# You end up where one step leads, however many are asked for. Does each step start from the result of the one
# before? Is your `return` inside the loop, where it ends it at once?
def descend(x, y, w, b, gradient, alpha, steps):
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        return w - alpha * dj_dw, b - alpha * dj_db
    return None


# %% descend: starts-from-zero
# Your descent always starts from zero. The caller has told you where to start.
def descend(x, y, w, b, gradient, alpha, steps):
    w = b = 0.0
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
    return w, b


# %% choose_rate: ignores-rises
# You pick the lowest last cost even if that run rose on the way. Which runs should be ruled out first?
def choose_rate(rates, histories):
    return rates[np.argmin(histories[:, -1])]


# %% choose_rate: compares-the-ends
# A run can end below its start and still rise in between. Which pairs of costs does "steady" ask you to compare?
def choose_rate(rates, histories):
    kept = [i for i, costs in enumerate(histories) if costs[-1] <= costs[0]]
    return rates[min(kept, key=lambda i: histories[i, -1])] if kept else None


# %% choose_rate: must-fall
# You rule out a run whose cost stays equal for a step. That is what a converged run does, and it counts as steady.
def choose_rate(rates, histories):
    kept = [i for i, costs in enumerate(histories) if np.all(np.diff(costs) < 0)]
    return rates[min(kept, key=lambda i: histories[i, -1])] if kept else None


# %% choose_rate: largest-steady
# You pick the largest steady rate, but a large rate can waste its steps in overshooting. What decides between two
# steady runs?
def choose_rate(rates, histories):
    return max(rates[np.all(np.diff(histories) <= 0, axis=1)], default=None)


# %% choose_rate: position
# You found the right run, but returned its position. What does the caller need in order to train with it?
def choose_rate(rates, histories):
    kept = [i for i, costs in enumerate(histories) if np.all(np.diff(costs) <= 0)]
    return min(kept, key=lambda i: histories[i, -1], default=None)


# %% choose_rate: filters-only-the-costs
# You find the best run's position among the steady runs, then look it up among all the rates. Do those still line up?
def choose_rate(rates, histories):
    steady = np.all(np.diff(histories) <= 0, axis=1)
    return rates[np.argmin(histories[steady, -1])] if steady.any() else None


# %% choose_rate: never-none
# You return a rate even when every run rises somewhere. What does the exercise ask for then?
def choose_rate(rates, histories):
    steady = np.all(np.diff(histories) <= 0, axis=1)
    return rates[np.argmin(np.where(steady, histories[:, -1], np.inf))]


# %% mse: absolute
# This is the mean absolute error, a different measure. What does the S in MSE stand for?
def mse(y, y_hat):
    return np.mean(np.abs(y_hat - y))


# %% mse: halved
# This is the cost J, which is half the MSE. Compare what the two formulas divide by.
def mse(y, y_hat):
    return np.mean((y_hat - y) ** 2) / 2


# %% mse: rooted
# This is the RMSE, which is in the target's own unit. The MSE stays in squared units.
def mse(y, y_hat):
    return np.sqrt(np.mean((y_hat - y) ** 2))


# %% mse: summed
# Your result grows with the number of examples. What does the M in MSE stand for?
def mse(y, y_hat):
    return np.sum((y_hat - y) ** 2)


# %% mse: squares-the-mean
# Errors of +3 and -3 cancel in your result. Check your brackets: is it the mean of the squares, or the square of the
# mean?
def mse(y, y_hat):
    return np.mean(y_hat - y) ** 2


# %% fit_line: not-fitted
# The model that you return has learned nothing yet. Which method shows it the examples?
def fit_line(x, y):
    return LinearRegression()


# %% fit_line: swapped-roles
# Your model predicts x from y. Which of the two is the feature, and in which order does `fit` take its arguments?
def fit_line(x, y):
    return LinearRegression().fit(y.reshape(-1, 1), x)


# %% fit_line: no-intercept
# Your line is forced through zero, so it cannot learn a bias. The model's default settings allow for one.
def fit_line(x, y):
    return LinearRegression(fit_intercept=False).fit(x.reshape(-1, 1), y)
