# %% [markdown]
# ## Why many trees beat one
#
# A decision tree asks questions such as "is the age at most 15?", one after another,
# until it reaches a leaf that holds a label. Left to grow, it keeps asking until every
# training row is labelled correctly, flukes included. Change a few rows and you get a
# very different tree. We say that it has high **variance**.
#
# A **random forest** grows many such trees, makes sure that they differ, and lets them
# vote. Most trees find the real pattern. Each fluke misleads only some of them, and
# those are outvoted.
#
# ![One tree carves out strips around noisy points; a forest's vote is smoother](figures/tree-and-forest.png)
#
# **By hand.** Three trees are each right 70% of the time, independently of each other.
# Their majority is right if all three are, or if exactly two are, which can happen in
# three ways:
#
# $$0.7^3 + 3 \cdot 0.7^2 \cdot 0.3 = 0.343 + 0.441 = 0.784$$
#
# With 25 such trees it is right 98% of the time. The catch is the word *independently*:
# trees that learn from the same table tend to be wrong on the same rows. Say that each
# tree's prediction has variance $\sigma^2$, and that any two trees have correlation
# $\rho$ (0 if they are unrelated, 1 if they are copies). The average of $B$ trees then
# has the variance
#
# $$\rho\,\sigma^2 + \frac{1 - \rho}{B}\,\sigma^2$$
#
# ![The variance falls as trees are added, down to a floor set by their correlation](figures/averaging.png)
#
# More trees shrink only the second term. To lower the first, the trees must be less
# alike, and a forest has two ways to see to that: random **rows** for each tree, and
# random **features** (columns) for each split. You will build the vote and both of
# these in numpy, then use scikit-learn's forest on a messy table.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

# %% [markdown]
# ## Exercise 1: count the votes
#
# Four trees have each labelled three examples:
#
# | | Example A | Example B | Example C |
# |---|---|---|---|
# | Tree 1 | 1 | 0 | 2 |
# | Tree 2 | 1 | 2 | 1 |
# | Tree 3 | 0 | 2 | 1 |
# | Tree 4 | 1 | 2 | 2 |
# | **Winner** | **1** | **2** | **1** (a tie) |
#
# Write `majority_vote(votes)`.
#
# - `votes` is an integer array of shape `(n_trees, n_examples)`, laid out like the
#   table. Labels are 0, 1, 2 and so on, and there may be more than two of them.
# - Return a vector of `n_examples` labels: the most frequent one in each column.
# - In a tie, the smallest of the tied labels wins.
#
# Useful: `np.bincount([1, 1, 0, 1])` gives `[1, 3]`, for one 0 and three 1s.


# %%
def majority_vote(votes):
    """Return each column's most frequent label, or the smallest in a tie."""
    # BEGIN SOLUTION
    return np.array([np.bincount(column).argmax() for column in votes.T])
    # END SOLUTION


# %%
# Try it. Expected: [1 2 1]
print(majority_vote(np.array([[1, 0, 2], [1, 2, 1], [0, 2, 1], [1, 2, 2]])))

# %% [markdown]
# ## Exercise 2: resample the rows
#
# We have one table, but want a different one for each tree. A **bootstrap sample** of
# $m$ rows is made by picking a row at random $m$ times **with replacement**: a row that
# was picked goes back, and may be picked again.
#
# ![Three bootstrap samples of eight rows, each with repeats and omissions](figures/bootstrap.png)
#
# One pick misses a given row with probability $1 - 1/m$, so all $m$ picks miss it with
# probability
#
# $$\left(1 - \frac{1}{m}\right)^m \approx \frac{1}{e} \approx 0.37$$
#
# Each tree therefore sees about 63% of the rows. The rest are **out of bag** for it.
# Training models on bootstrap samples and letting them vote is called **bagging**.
#
# Write `bootstrap_sample(X, y, rng)`.
#
# - `X` is an array of shape `(m, d)`, and `y` is an array of its `m` labels.
# - Return `(X_sample, y_sample)`, in the same shapes. Every row is equally likely at
#   every pick, and keeps its own label.
# - `rng` is a numpy random generator. Draw from it in any way you like, such as
#   `rng.integers` or `rng.choice`, but set no seed: each call must draw afresh.


# %%
def bootstrap_sample(X, y, rng):
    """Return (X_sample, y_sample): len(X) rows, drawn with replacement."""
    # BEGIN SOLUTION
    rows = rng.integers(len(X), size=len(X))
    return X[rows], y[rows]
    # END SOLUTION


# %%
# Try it. Expected: (1000, 1), then about 630 different rows, then True.
numbers = np.arange(1000)
drawn, labels = bootstrap_sample(numbers[:, None], numbers, np.random.default_rng(0))
print(np.shape(drawn), len(np.unique(drawn)), np.array_equal(np.ravel(drawn), labels))

# %% [markdown]
# ## Exercise 3: split on sampled features
#
# Bagged trees are still much alike. If one feature is clearly the strongest, nearly
# every tree asks about it first. So a forest adds a rule: **each split may consider
# only $k$ of the $d$ features, drawn afresh for that split.** For classification,
# $k \approx \sqrt d$ is usual. Each tree gets a little worse, but $\rho$ falls, and the
# vote often gets better.
#
# ![Bagged trees all start with one feature; a forest's trees start with many](figures/first-splits.png)
#
# | | Rows for a tree | Features for a split |
# |---|---|---|
# | One tree | all | all |
# | Bagging | a bootstrap sample | all |
# | Random forest | a bootstrap sample | $k$, drawn anew at each split |
#
# Splits are compared by **Gini impurity**. A group whose labels have the shares
# $p_0, p_1, \dots$ has the impurity $1 - \sum_c p_c^2$, which is 0 if all of them
# agree. A split's impurity is the average of its two sides, weighted by their sizes,
# and **lower is better**. Splitting the labels `0 0 1 1` into `0` and `0 1 1` scores
# $\frac14 \cdot 0 + \frac34 \cdot (1 - \frac19 - \frac49) = \frac13$.
#
# This helper finds the best split of one feature. Run it as it is.


# %%
def best_threshold(values, y):
    """Return (threshold, impurity) for the best split `values <= threshold`."""
    order = np.argsort(values)
    values, y = np.asarray(values)[order], np.asarray(y)[order]
    # Row i counts the labels on each side of a cut just after the i-th value.
    left = np.cumsum(y[:, None] == np.unique(y), axis=0)
    right = left[-1] - left
    impurity = np.zeros(len(y))
    for counts in (left, right):
        size = counts.sum(axis=1)
        gini = 1 - (counts**2).sum(axis=1) / np.maximum(size, 1) ** 2
        impurity += size / len(y) * gini
    impurity[:-1][values[:-1] == values[1:]] = np.inf  # Equal values stay together.
    cut = impurity.argmin()
    return float(values[cut]), float(impurity[cut])


# %% [markdown]
# **By hand.** Say that four features have these best splits, and that $k = 2$:
#
# | Feature | 0 | 1 | 2 | 3 |
# |---|---|---|---|---|
# | Impurity | 0.30 | 0.10 | 0.45 | 0.20 |
#
# Bagging always picks feature 1. A forest that draws features 0 and 3 picks 3. Of the
# six possible pairs, feature 1 wins three, feature 3 wins two, feature 0 wins one, and
# feature 2 wins none.
#
# Write `choose_split(X, y, max_features, rng)`.
#
# - `X` is an array of shape `(m, d)`, `y` holds its labels, and `max_features` is $k$,
#   a whole number from 1 to `d`.
# - Draw `max_features` **different** columns from `rng`, all equally likely.
# - Score each with `best_threshold`, and keep the one with the lowest impurity. In a
#   tie, any of the tied columns will do.
# - Return `(feature, threshold)`: that column's number **in `X`**, and the threshold
#   that `best_threshold` gave for it.


# %%
def choose_split(X, y, max_features, rng):
    """Return (feature, threshold): the best of max_features random columns."""
    # BEGIN SOLUTION
    features = rng.choice(X.shape[1], size=max_features, replace=False)
    splits = [best_threshold(X[:, feature], y) for feature in features]
    best = np.argmin([impurity for _, impurity in splits])
    return int(features[best]), splits[best][0]
    # END SOLUTION


# %%
# Try it. Feature 2 splits these labels best, then feature 0, then feature 1.
# Expected: (2, 6.0), then about [200 0 400] wins in 600 draws of two features.
X_tiny = np.array([[1, 1, 5], [3, 2, 6], [2, 1, 7], [4, 2, 8]])
y_tiny = np.array([0, 0, 1, 1])
rng = np.random.default_rng(0)
print(choose_split(X_tiny, y_tiny, 3, rng))
winners = [choose_split(X_tiny, y_tiny, 2, rng)[0] for _ in range(600)]
print(np.bincount(winners, minlength=3))

# %% [markdown]
# ## Exercise 4: grow the forest
#
# A tree is a split whose two sides are smaller trees. The code below grows one. It
# calls your `choose_split` at every node, so each node draws its own features. Run it
# as it is.


# %%
def grow_tree(X, y, max_features, rng):
    """Return a tree: a dict that holds either a label, or a split and two trees."""
    if len(np.unique(y)) > 1:
        feature, threshold = choose_split(X, y, max_features, rng)
        left = X[:, feature] <= threshold
        if left.any() and not left.all():
            return {
                "feature": feature,
                "threshold": threshold,
                "left": grow_tree(X[left], y[left], max_features, rng),
                "right": grow_tree(X[~left], y[~left], max_features, rng),
            }
    return {"label": np.bincount(y).argmax()}


def predict_tree(tree, X):
    """Return the label that the tree gives to each row of X."""
    labels = []
    for row in X:
        node = tree
        while "label" not in node:
            goes_left = row[node["feature"]] <= node["threshold"]
            node = node["left"] if goes_left else node["right"]
        labels.append(node["label"])
    return np.array(labels)


# %% [markdown]
# Write `grow_forest(X, y, n_trees, grow, rng)`.
#
# - `X`, `y` and `rng` are as in exercise 2, and you may call your `bootstrap_sample`.
# - `grow` is a function that you are handed: `grow(X_sample, y_sample)` returns one
#   tree. It takes care of the features, so pass it every column.
# - Call `grow` exactly `n_trees` times, each time on a **new** bootstrap sample of the
#   original `X` and `y`.
# - Return the trees in a list.


# %%
def grow_forest(X, y, n_trees, grow, rng):
    """Return a list of n_trees trees, each grown on its own bootstrap sample."""
    # BEGIN SOLUTION
    return [grow(*bootstrap_sample(X, y, rng)) for _ in range(n_trees)]
    # END SOLUTION


# %% [markdown]
# Try all four pieces together on generated data: nine features, five of which decide
# the label. Expect about **0.71** for the average tree and about **0.85** for their
# vote. The forest is far better than the trees that it is made of.

# %%
rng = np.random.default_rng(0)
X_demo = rng.normal(size=(1400, 9))
y_demo = (X_demo[:, :5].sum(axis=1) + rng.normal(0, 0.5, 1400) > 0).astype(int)


def grow_one(X, y):
    return grow_tree(np.asarray(X), np.asarray(y), 3, rng)


trees = grow_forest(X_demo[:400], y_demo[:400], 51, grow_one, rng)
votes = np.array([predict_tree(tree, X_demo[400:]) for tree in trees])
print(f"The average tree: {np.mean(votes == y_demo[400:]):.2f}")
print(f"Their vote:       {np.mean(majority_vote(votes) == y_demo[400:]):.2f}")

# %% [markdown]
# ## A table of passengers
#
# Who survives a shipwreck? The table below is **generated**: neither the ship nor its
# passengers ever existed. That lets us hold what the forest learns against the true
# rule. The rule ignores `ticket`, and `fare` only hints at the class. The outcome is
# flipped for 12% of the passengers, so no model can expect an accuracy above 0.88.
#
# | Column | Holds |
# |---|---|
# | `travel_class` | 1, 2 or 3 |
# | `sex` | `"female"` or `"male"` |
# | `age` | years, missing (`NaN`) for about 15% |
# | `relatives` | how many family members are aboard |
# | `fare` | the price paid |
# | `ticket` | a random serial number |
# | `port` | where they boarded: `"east"`, `"north"` or `"south"` |


# %%
def make_passengers(n, rng):
    """Return a generated table of n passengers, and their labels (1: survived)."""
    travel_class = rng.choice([1, 2, 3], size=n, p=[0.3, 0.3, 0.4])
    sex = rng.choice(["female", "male"], size=n, p=[0.45, 0.55])
    age = rng.gamma(4, 8, size=n).clip(1, 80).round()
    relatives = rng.poisson(1.2, size=n)
    port = rng.choice(["east", "north", "south"], size=n)

    prospects = np.where(sex == "female", 1.0, -1.0) + (2 - travel_class)
    prospects += 1.5 * (age < 16) - 1.5 * (age > 50) - 1.5 * (relatives > 2)
    prospects += 1.0 * (port == "east") - 1.0 * (port == "south")
    survived = (prospects > 0) != (rng.random(n) < 0.12)

    table = {
        "travel_class": travel_class,
        "sex": sex,
        "age": np.where(rng.random(n) < 0.15, np.nan, age),
        "relatives": relatives,
        "fare": (90 / travel_class * rng.lognormal(0, 0.5, size=n)).round(2),
        "ticket": rng.integers(1000, 10000, size=n),
        "port": port,
    }
    return pd.DataFrame(table), survived.astype(int)


# %%
passengers, survived = make_passengers(2500, np.random.default_rng(37))

# Split before anything else. The rows are already in random order.
train, test = passengers.iloc[:1500], passengers.iloc[1500:]
y_train, y_test = survived[:1500], survived[1500:]
train.head(8)

# %% [markdown]
# ## Exercise 5: prepare the table
#
# **Text** must become numbers. Two categories fit into one column of 0s and 1s. Three
# ports coded as 0, 1 and 2 would suggest an order that they do not have, so each gets
# a 0/1 column of its own. That is **one-hot encoding**.
#
# **Gaps** are commonly filled with the median, the middle value, which a few extreme
# ages cannot drag around. (scikit-learn's forests also accept `NaN`, but most models do
# not.) Whose median, though? The test rows stand for passengers whom the model has yet
# to meet. If they help to choose the fill value, information **leaks** from them into
# training, and the test score is no longer a fair one. So learn the value from the
# training rows, and use that same value in both tables.
#
# **By hand.** The training ages are 20, 30, 70 and a gap. The test ages are 60, 80 and
# a gap. *Both* gaps become **30**. The median of all five ages, 60, would be a leak.
#
# A forest needs no scaling, because a split depends only on the order of the values.
#
# Write `prepare(train, test)`. It takes two DataFrames with the columns above, and
# returns `(train_ready, test_ready)`: two DataFrames with the same rows in the same
# order, and exactly the nine `columns` listed in the code below, in that order.
#
# - `age`: fill the gaps in both tables with the median of the known ages in `train`.
#   There is always at least one, and no other column has gaps.
# - `female`: 1 if `sex` is `"female"`, otherwise 0.
# - `port_east`, `port_north`, `port_south`: 1 for the passenger's port, otherwise 0.
#   Return all three **even if nobody in a table boarded there**.
# - The other columns keep their values. `True` and `False` count as 1 and 0.
#
# Useful: `table.copy()` keeps the original intact, `column.median()` skips gaps, and
# `column.fillna(value)` returns a new column with the gaps filled.


# %%
def prepare(train, test):
    """Return (train_ready, test_ready): these columns as numbers, with no gaps."""
    columns = ["travel_class", "female", "age", "relatives", "fare", "ticket"]
    columns += ["port_east", "port_north", "port_south"]
    # BEGIN SOLUTION
    median_age = train["age"].median()

    def encode(table):
        ready = table.copy()
        ready["age"] = table["age"].fillna(median_age)
        ready["female"] = (table["sex"] == "female").astype(int)
        for port in ("east", "north", "south"):
            ready[f"port_{port}"] = (table["port"] == port).astype(int)
        return ready[columns]

    return encode(train), encode(test)
    # END SOLUTION


# %%
# Try it. Expected: [20.0, 30.0, 70.0, 30.0] (4, 9), then [60.0, 80.0, 30.0] (3, 9).
few_train = train.head(4).assign(age=[20, 30, 70, np.nan])
few_test = test.head(3).assign(age=[60, 80, np.nan], port="north")
for ready in prepare(few_train, few_test):
    print(ready["age"].tolist(), ready.shape)

# %% [markdown]
# ## Exercise 6: train scikit-learn's forest
#
# `RandomForestClassifier` does all that you built, much faster. Like every scikit-learn
# model, it is created with its settings, learns in `.fit(X, y)`, and then answers in
# `.predict(X)`. One detail differs from yours: it averages the trees' class
# probabilities instead of counting their votes.
#
# | Setting | Default | Meaning |
# |---|---|---|
# | `n_estimators` | 100 | The number of trees, $B$. More take longer, but do not overfit. |
# | `max_features` | `"sqrt"` | The features per split, $k$. `None` means all, which is bagging. |
# | `bootstrap` | `True` | Whether each tree gets a bootstrap sample. |
# | `max_depth` | `None` | The most questions from root to leaf. `None` sets no limit. |
# | `min_samples_leaf` | 1 | The fewest rows in a leaf. Raising it smooths over noise. |
# | `oob_score` | `False` | Also score each training row by the trees that never saw it. |
# | `random_state` | `None` | A seed, to get the same forest every time. |
#
# Write `train_forest(X, y)`.
#
# - `X` is a prepared table as an array of shape `(m, 9)`, and `y` holds its 0/1 labels.
# - Return the `RandomForestClassifier` itself, fitted on `X` and `y`, with **at least
#   100 trees**. The other settings are up to you, and the defaults are good enough.
# - The grader generates new passengers, gives you 1,500, and tests your forest on 6,000
#   others. Its accuracy must reach **0.79**.
#
# For comparison, predicting that nobody survives scores about 0.62, a tree with a
# single question 0.68, and one fully grown tree 0.75.


# %%
def train_forest(X, y):
    """Return a RandomForestClassifier of at least 100 trees, fitted on X and y."""
    # BEGIN SOLUTION
    return RandomForestClassifier(n_estimators=100, random_state=0).fit(X, y)
    # END SOLUTION


# %%
# Try it. Expected on the test rows: about 0.74 for the tree and 0.84 for the forest.
# With the defaults, both score 1.00 on the training rows, so that score tells nothing.
train_ready, test_ready = prepare(train, test)
X_train, X_test = train_ready.to_numpy(float), test_ready.to_numpy(float)
one_tree = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
forest = train_forest(X_train, y_train)
for name, model in [("One tree", one_tree), ("Forest", forest)]:
    seen, unseen = model.score(X_train, y_train), model.score(X_test, y_test)
    print(f"{name:8}  training {seen:.2f}  test {unseen:.2f}")

# %% [markdown]
# ## Exercise 7: measure what a feature is worth
#
# Nobody can read a hundred trees, but we can ask which features they lean on. A fitted
# forest has `feature_importances_`: for each feature, how much impurity its splits
# removed, scaled so that all of them add up to 1.

# %%
by_impurity = pd.Series(forest.feature_importances_, index=train_ready.columns)
print(by_impurity.sort_values(ascending=False).round(2))

# %% [markdown]
# `ticket` ranks near the top, and we know that it is pure noise! These importances come
# from the *training* rows. A column with many distinct values offers many thresholds,
# and a deep tree can always find one that happens to separate its last few rows.
#
# **Permutation importance** is harder to fool. Take the *test* rows and shuffle one
# column, which keeps its values but cuts their link to the labels. Then see how far the
# accuracy falls:
#
# $$\text{drop} = \text{accuracy before} - \text{accuracy after the shuffle}$$
#
# **By hand.** The labels are `1 1 0 0`, a column holds `1 1 0 0`, and a model simply
# repeats that column, for an accuracy of 1. Shuffled, the column might read `0 1 1 0`.
# Now two of the four predictions are right, so the drop is $1 - 0.5 = 0.5$. Shuffling a
# column that the model ignores gives a drop of 0.
#
# Write `shuffle_drop(predict, X, y, column, rng)`.
#
# - `predict` is a function that takes an array like `X`, of shape `(m, d)`, and returns
#   an array of `m` labels. `y` holds the true labels, and `column` is a column number.
# - Put that column's values in a random order, once, with `rng`. The other columns and
#   `y` stay as they are. Work on a copy, since `X` is needed again for the next column.
# - Return the drop as one number. Accuracy is the share of right labels, from 0 to 1.
#
# Useful: `rng.permutation(values)` returns the values in a random order.


# %%
def shuffle_drop(predict, X, y, column, rng):
    """Return the accuracy on X minus the accuracy with one column shuffled."""
    # BEGIN SOLUTION
    shuffled = X.copy()
    shuffled[:, column] = rng.permutation(X[:, column])
    return np.mean(predict(X) == y) - np.mean(predict(shuffled) == y)
    # END SOLUTION


# %%
# Try it. Expected: about 0.15 for female, the largest drop, and about 0 for ticket.
rng = np.random.default_rng(0)
drops = [shuffle_drop(forest.predict, X_test, y_test, j, rng) for j in range(9)]
by_shuffling = pd.Series(drops, index=train_ready.columns).sort_values()
print(by_shuffling[["female", "ticket"]].round(2))

fig, axes = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
axes[0].barh(by_shuffling.index, by_impurity[by_shuffling.index], color="#e8590c")
axes[0].set_xlabel("Share of impurity removed (training rows)")
axes[1].barh(by_shuffling.index, by_shuffling, color="#4f46e5")
axes[1].set_xlabel("Drop in accuracy (test rows)")
plt.show()

# %% [markdown]
# ## Reading importances
#
# Shuffling gets `ticket` right. Three cautions remain:
#
# - A shuffle is random, so a drop of 0.01 either side of zero means nothing here.
#   `sklearn.inspection.permutation_importance` averages several shuffles.
# - Columns that carry the same information cover for each other. The port matters more
#   than any one of its three bars suggests.
# - Importance says what the *model* uses, not what causes the outcome. A forest may
#   lean on `fare` just because it hints at the class.
#
# To explore, train forests of 1, 10, 100 and 300 trees and see where the test accuracy
# levels off. Then try `max_features=None`, and `min_samples_leaf=5`. What does the
# latter do to the impurity importance of `ticket`?
