# %% [markdown]
# ## Learning from examples
#
# You have taken three taxi rides and kept the receipts. What will a ride of 4 km cost?
#
# | Ride $i$ | Distance $x_i$ in km | Fare $y_i$ in euros |
# |---|---|---|
# | 1 | 1 | 5 |
# | 2 | 2 | 6 |
# | 3 | 3 | 10 |
#
# Each row is an **example**, and $m$ counts them: here $m = 3$. The input $x$ is a
# **feature**, and the answer $y$ is the **target**. Learning from examples whose answers
# are known is **supervised learning**. It is called **regression** when the target is a
# quantity, such as a fare, and **classification** when it is a category, such as spam or
# not spam. With no targets at all, as when you look for groups of similar rides, learning
# is **unsupervised**.
#
# In this lab you build the three parts that most of machine learning shares: a **model**
# that predicts, a **cost** that says how bad its predictions are, and a procedure that
# **lowers the cost**. The rides are made up, and few enough to check every step by hand.
#
# Run the cells in order. In each exercise, put your code in place of
# `raise NotImplementedError`. Loops and whole-array arithmetic are equally welcome.

# %%
import matplotlib.pyplot as plt
import numpy as np

distances = np.array([1.0, 2.0, 3.0])
fares = np.array([5.0, 6.0, 10.0])

# %% [markdown]
# ## The model
#
# The simplest useful model is a straight line:
#
# $$\hat y = w x + b$$
#
# Read $\hat y$ as "y hat": it is the model's prediction, where $y$ is what really happened.
# The **weight** $w$ is the line's slope, the price of one more kilometre. The **bias** $b$,
# or intercept, is its height at $x = 0$, the price of getting in. These two are the model's
# **parameters**, and learning means finding good values for them.
#
# Start with a guess: $w = 2$ and $b = 1$. For the third ride it predicts
# $2 \cdot 3 + 1 = 7$ euros, where the receipt says 10.
#
# ![The guess passes below all three rides, and the best line passes between them](figures/lines.png)
#
# ### Exercise 1: Predict with a line
#
# Write `predict(x, w, b)`. `x` is a 1-D numpy array of $m \ge 1$ floats, and `w` and `b` are
# numbers. Return the $m$ predictions, in the order of `x`.
#
# Arithmetic on a numpy array applies to each entry: `distances - 1` is `[0, 1, 2]`.


# %%
def predict(x, w, b):
    """Return the line's prediction for each value in x, with shape (m,)."""
    # BEGIN SOLUTION
    return w * x + b
    # END SOLUTION


# %%
# Try it. Expected: 3, 5 and 7
print(predict(distances, 2.0, 1.0))

# %% [markdown]
# ## The cost
#
# To search for the best line, you need one number that says how bad a line is. Begin with
# each example's **error**, the prediction minus the target. For the guess $w = 2$, $b = 1$:
#
# | $x_i$ | $y_i$ | Prediction $\hat y_i$ | Error $\hat y_i - y_i$ | Squared error |
# |---|---|---|---|---|
# | 1 | 5 | 3 | −2 | 4 |
# | 2 | 6 | 5 | −1 | 1 |
# | 3 | 10 | 7 | −3 | 9 |
#
# Adding up the errors would not do: a prediction that is 3 too high would cancel one that
# is 3 too low. Squares are never negative, and they make one large miss count for more than
# several small ones. The **cost** is half the mean of the squares:
#
# $$J(w, b) = \frac{1}{2m} \sum_{i=1}^{m} (w x_i + b - y_i)^2$$
#
# The sign $\sum$ means "add this up over all the examples". Dividing by $m$ keeps the cost
# from growing just because there is more data. The extra 2 does not change which line is
# best; it is there to cancel another 2 in the next section. Our guess costs
#
# $$J(2, 1) = \frac{4 + 1 + 9}{2 \cdot 3} \approx 2.333$$
#
# ### Exercise 2: Score a line
#
# Write `compute_cost(x, y, w, b)`. `x` and `y` are 1-D numpy arrays of $m \ge 1$ floats each,
# and `w` and `b` are numbers. Return $J(w, b)$ as one number, without rounding.
#
# In Python a square is `value ** 2` (`^` means something else), and `np.sum` adds up an array.


# %%
def compute_cost(x, y, w, b):
    """Return the sum of the line's squared errors, divided by 2m."""
    # BEGIN SOLUTION
    errors = w * x + b - y
    return np.sum(errors**2) / (2 * len(x))
    # END SOLUTION


# %%
# Try it. Expected: 2.333 for the guess, and 0.250 for the best line
print(f"{compute_cost(distances, fares, 2.0, 1.0):.3f}")
print(f"{compute_cost(distances, fares, 2.5, 2.0):.3f}")

# %% [markdown]
# ## The gradient
#
# Every pair $(w, b)$ has a cost, so picture the cost as a landscape. For a line with squared
# errors it is a bowl, with no side dips to get stuck in. On the left is a slice through the
# bowl at $b = 1$. On the right is the bowl from above: as on a hiking map, each ring joins
# points of equal height.
#
# ![The cost as a parabola in w, and as rings around the best line with a path leading in](figures/bowl.png)
#
# The **partial derivative** $\partial J / \partial w$ is the slope of the ground in the
# direction of $w$: how fast the cost changes when $w$ grows a little and $b$ stays put.
# $\partial J / \partial b$ is the same for $b$. Together they are the **gradient**, which
# points uphill.
#
# To find them, take one example, with the error $e_i = w x_i + b - y_i$. Its square changes
# $2 e_i$ times as fast as the error does. The error, in turn, changes $x_i$ times as fast as
# $w$, and exactly as fast as $b$. Multiply those rates (this is the chain rule), add up over
# the examples and divide by $2m$. The twos cancel:
#
# $$\frac{\partial J}{\partial w} = \frac{1}{m} \sum_{i=1}^{m} (w x_i + b - y_i) \, x_i$$
#
# $$\frac{\partial J}{\partial b} = \frac{1}{m} \sum_{i=1}^{m} (w x_i + b - y_i)$$
#
# Our guess has the errors −2, −1 and −3 at the distances 1, 2 and 3, so
#
# $$\frac{\partial J}{\partial w} = \frac{-2 \cdot 1 - 1 \cdot 2 - 3 \cdot 3}{3} \approx -4.333
# \qquad \frac{\partial J}{\partial b} = \frac{-2 - 1 - 3}{3} = -2$$
#
# Both are negative: the cost falls if $w$ or $b$ grows. That fits the first picture, where
# the guess lies below every ride.
#
# ### Exercise 3: Find the way downhill
#
# Write `compute_gradient(x, y, w, b)`, with the same arguments as `compute_cost`. Return two
# numbers, `(dj_dw, dj_db)`: first $\partial J / \partial w$, then $\partial J / \partial b$.


# %%
def compute_gradient(x, y, w, b):
    """Return (dj_dw, dj_db), the partial derivatives of the cost at w and b."""
    # BEGIN SOLUTION
    errors = w * x + b - y
    return np.mean(errors * x), np.mean(errors)
    # END SOLUTION


# %%
# Try it. Expected: -4.333 and -2 for the guess, then 0 and 0 for the best line
print(np.round(compute_gradient(distances, fares, 2.0, 1.0), 3))
print(np.round(compute_gradient(distances, fares, 2.5, 2.0), 3))

# %% [markdown]
# ## Gradient descent
#
# The gradient points uphill, so take a small step the other way, and repeat:
#
# $$w \leftarrow w - \alpha \frac{\partial J}{\partial w}
# \qquad b \leftarrow b - \alpha \frac{\partial J}{\partial b}$$
#
# The arrow means "becomes". The **learning rate** $\alpha$ ("alpha") is a small positive
# number that scales the step. Both updates use the gradient from *before* the step: measure
# the slope once where you stand, then move $w$ and $b$ together.
#
# With $\alpha = 0.1$, the first step from our guess gives
# $w = 2 - 0.1 \cdot (-4.333) \approx 2.433$ and $b = 1 - 0.1 \cdot (-2) = 1.2$. It goes on:
#
# | After | $w$ | $b$ | Cost |
# |---|---|---|---|
# | 0 steps | 2 | 1 | 2.333 |
# | 1 step | 2.433 | 1.2 | 0.687 |
# | 2 steps | 2.624 | 1.293 | 0.360 |
# | 1,000 steps | 2.5 | 2 | 0.250 |
#
# This is the orange path on the map above. It drops quickly into the valley, then creeps
# along its floor: flatter ground means a smaller gradient, and so a shorter step. At the
# bottom the gradient is zero and the steps stop: the descent has **converged**. The cost
# ends above zero because no straight line passes through all three rides. Since every step
# looks at all the examples, the method is also called **batch** gradient descent.
#
# ### Exercise 4: Walk downhill
#
# Write `descend(x, y, w, b, gradient, alpha, steps)`. Start from the given `w` and `b`, take
# exactly `steps` steps with the learning rate `alpha`, and return the final `(w, b)`. If
# `steps` is 0, that is the starting pair.
#
# `gradient` is a function, which Python lets you pass like any other value. Calling
# `gradient(x, y, w, b)` returns `(dj_dw, dj_db)`. The checks pass in a correct one, so you can
# solve this exercise even if exercise 3 is not finished.


# %%
def descend(x, y, w, b, gradient, alpha, steps):
    """Return (w, b) after `steps` steps of gradient descent from the given w and b."""
    # BEGIN SOLUTION
    for _ in range(steps):
        dj_dw, dj_db = gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
    return w, b
    # END SOLUTION


# %%
# Try it. Expected: 2.433 and 1.2, then 2.624 and 1.293, then 2.5 and 2
for count in (1, 2, 1000):
    line = descend(distances, fares, 2.0, 1.0, compute_gradient, 0.1, count)
    print(np.round(line, 3))

# %% [markdown]
# You have trained a model. It charges 2 euros to get in and 2.50 for each kilometre, so it
# predicts $2.5 \cdot 4 + 2 = 12$ euros for the ride of 4 km.
#
# ## The learning rate
#
# Gradient descent learns $w$ and $b$, but $\alpha$ is yours to choose. To see whether you
# chose well, plot the cost after each step.
#
# ![The cost falls slowly at a rate of 0.005, falls fast at 0.1, and grows at 0.37](figures/rates.png)
#
# - **Too small:** the cost falls, but you wait a long time.
# - **About right:** the cost falls quickly, then levels off.
# - **Too large:** each step jumps across the valley and lands higher on the far side. The
#   descent **diverges**, and the numbers end up as `inf` or `nan`.
#
# With a right gradient and a small enough rate, the cost never rises. So a rise is a warning
# even when the cost is low: a rate that is slightly too large can look fine for a while
# before it blows up. If the cost rises even at a tiny rate, look for a bug, such as a wrong
# sign.
#
# No rate suits all data. A common recipe is to try several, each about three times the last
# (0.001, 0.003, 0.01 and so on), for a few steps each, and compare their curves.
#
# ### Exercise 5: Choose a learning rate
#
# Write `choose_rate(rates, histories)`. `rates` is a 1-D numpy array of learning rates, in no
# particular order. `histories` is a 2-D numpy array with one row for each rate:
# `histories[i]` holds the costs of the run with `rates[i]`, from first to last. Each row has
# at least two costs, and all are finite.
#
# Call a run *steady* if no cost in it is greater than the one just before. Staying equal is
# fine. Return **the rate of the steady run with the lowest last cost**, or `None` if no run
# is steady. There are no ties.


# %%
def choose_rate(rates, histories):
    """Return the rate that ends lowest among those whose cost never rises, or None."""
    # BEGIN SOLUTION
    best_rate, best_cost = None, np.inf
    for rate, costs in zip(rates, histories, strict=True):
        is_steady = np.all(np.diff(costs) <= 0)
        if is_steady and costs[-1] < best_cost:
            best_rate, best_cost = rate, costs[-1]
    return best_rate
    # END SOLUTION


# %%
# Try it. Expected: 0.03, then None
example_rates = np.array([0.01, 0.03, 0.1, 0.3])
example_costs = np.array(
    [
        [9.0, 8.0, 7.2, 6.6],  # Steady, but slow.
        [9.0, 5.0, 3.0, 3.0],  # Steady.
        [9.0, 2.0, 1.5, 2.5],  # Ends lowest, but has begun to rise.
        [9.0, 20.0, 55.0, 160.0],  # Diverges.
    ]
)
print(choose_rate(example_rates, example_costs))
print(choose_rate(example_rates[2:], example_costs[2:]))

# %% [markdown]
# Now let your functions work together on the rides. Change the rates, and find where the
# descent starts to diverge.


# %%
def cost_history(alpha):
    """Return the cost on the rides at the guess, and after each of 15 steps."""
    costs = []
    for steps in range(16):
        w, b = descend(distances, fares, 2.0, 1.0, compute_gradient, alpha, steps)
        costs.append(compute_cost(distances, fares, w, b))
    return costs


trial_rates = np.array([0.003, 0.01, 0.03, 0.1, 0.4])
trial_costs = np.array([cost_history(alpha) for alpha in trial_rates])
print(choose_rate(trial_rates, trial_costs))  # Expected: 0.1

plt.semilogy(trial_costs.T, label=[f"alpha = {alpha}" for alpha in trial_rates])
plt.xlabel("Step")
plt.ylabel("Cost (log scale)")
plt.legend()
plt.show()

# %% [markdown]
# ## Reporting the error
#
# The half in $J$ was a convenience for training. To report how good predictions are, people
# leave it out and give the **mean squared error**:
#
# $$\text{MSE} = \frac{1}{m} \sum_{i=1}^{m} (\hat y_i - y_i)^2$$
#
# It needs only predictions and targets, so it can compare models of any kind. Its unit is the
# target's unit squared. Its square root, the **RMSE**, is in the target's own unit, and tells
# you the size of a typical miss.
#
# The best line predicts 4.5, 7 and 9.5 for the fares 5, 6 and 10. Its MSE is
# $(0.25 + 1 + 0.25) / 3 = 0.5$, so a typical miss is $\sqrt{0.5} \approx 0.71$ euros.
#
# ### Exercise 6: Measure the error
#
# Write `mse(y, y_hat)`. The targets `y` and the predictions `y_hat` are 1-D numpy arrays of
# $m \ge 1$ floats each. Return the MSE as one number.


# %%
def mse(y, y_hat):
    """Return the mean squared error of the predictions y_hat for the targets y."""
    # BEGIN SOLUTION
    return np.mean((y_hat - y) ** 2)
    # END SOLUTION


# %%
# Try it. Expected: 0.5
print(mse(fares, np.array([4.5, 7.0, 9.5])))

# %% [markdown]
# ## The same with scikit-learn
#
# In everyday work you would use a library. scikit-learn's `LinearRegression` finds the bottom
# of the same bowl. It needs no learning rate, because for this model the point where the
# gradient is zero can be solved for directly. Most models, neural networks among them, have no
# such shortcut, which is why you learned to descend.
#
# | You write | It does |
# |---|---|
# | `model = LinearRegression()` | makes a model that has learned nothing yet |
# | `model.fit(X, y)` | learns from the features `X` and the targets `y` |
# | `model.predict(X)` | returns a prediction for each row of `X` |
# | `model.coef_[0]`, `model.intercept_` | gives the learned $w$ and $b$ |
#
# The capital `X` stands for a **table**, with a row for each example and a column for each
# feature, even if there is only one feature. `x.reshape(-1, 1)` turns an array of shape `(m,)`
# into a table of shape `(m, 1)`: the 1 asks for one column, and the −1 for as many rows as it
# takes. The targets stay 1-D.
#
# ### Exercise 7: Fit with scikit-learn
#
# Write `fit_line(x, y)`. `x` and `y` are 1-D numpy arrays of $m \ge 2$ floats each, and the
# values in `x` are not all equal. Return a `LinearRegression` with its default settings, fitted
# on all $m$ examples, as they are, to predict `y` from `x`. Return the model itself.

# %%
from sklearn.linear_model import LinearRegression


def fit_line(x, y):
    """Return a LinearRegression fitted to predict y from the single feature x."""
    # BEGIN SOLUTION
    return LinearRegression().fit(x.reshape(-1, 1), y)
    # END SOLUTION


# %%
# Try it. Expected: w = 2.50, b = 2.00 and 12.00 euros, as gradient descent found
taxi = fit_line(distances, fares)
print(f"w = {taxi.coef_[0]:.2f}, b = {taxi.intercept_:.2f}")
print(f"4 km cost {taxi.predict([[4.0]])[0]:.2f} euros")

# %% [markdown]
# ## Can it find a line that you hid?
#
# A good test of any method is data whose truth you know. These 50 generated points lie on a
# line of slope 3.5, each lifted by a random amount between 0 and 20.

# %%
generator = np.random.RandomState(42)
generated_x = 100 * generator.rand(50)
generated_y = 3.5 * generated_x + 20 * generator.rand(50)

# %%
# Expected: w = 3.51, b = 9.30 and an MSE of 36.76
recovered = fit_line(generated_x, generated_y)
generated_mse = mse(generated_y, recovered.predict(generated_x.reshape(-1, 1)))
print(f"w = {recovered.coef_[0]:.2f}, b = {recovered.intercept_:.2f}")
print(f"MSE = {generated_mse:.2f}")

# %% [markdown]
# The slope comes back almost exactly. The bias is near 10, because that is the average lift.
# What remains is noise, which no model could predict: a good fit need not have an MSE near 0.
#
# ## Real data
#
# scikit-learn comes with measurements of 442 people with diabetes. The target is a score of how
# far the disease had progressed a year later. How well does body mass index (BMI) alone
# predict it?
#
# Two habits make the answer trustworthy. First, **hold out** some patients: fit on the
# **training set**, and measure on a **test set** that the model has never seen. Second, compare
# with a **baseline** that ignores the feature and always predicts the mean training target.

# %%
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

diabetes = load_diabetes(scaled=False)
bmi = diabetes.data[:, diabetes.feature_names.index("bmi")]
parts = train_test_split(bmi, diabetes.target, test_size=0.25, random_state=1)
bmi_train, bmi_test, score_train, score_test = parts

bmi_model = fit_line(bmi_train, score_train)
line_guesses = bmi_model.predict(bmi_test.reshape(-1, 1))
mean_guesses = np.full(len(score_test), score_train.mean())

# Expected: w = 10.9, and an MSE of 4309 for the line against 5258 for the baseline
print(f"w = {bmi_model.coef_[0]:.1f}")
print(f"Line:     MSE = {mse(score_test, line_guesses):.0f}")
print(f"Baseline: MSE = {mse(score_test, mean_guesses):.0f}")

plt.scatter(bmi_test, score_test, color="#4f46e5", alpha=0.6, label="Test patients")
plt.plot(bmi_test, line_guesses, color="#e8590c", label="Line")
plt.plot(bmi_test, mean_guesses, color="gray", label="Baseline")
plt.xlabel("Body mass index")
plt.ylabel("Progression after a year")
plt.legend()
plt.show()

# %% [markdown]
# One more point of BMI goes with about 11 more points of progression. That is an association
# among these patients: a fitted line cannot tell you what causes what.
#
# The line removes 18% of the baseline's squared error, so BMI does carry information. Yet a
# typical miss is still $\sqrt{4309} \approx 66$ points, on scores that run from 25 to 346. One
# feature cannot tell the whole story. The next lab, on multiple regression, uses many at once.
