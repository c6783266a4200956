# %% majority_vote: per-tree
# You found each tree's favourite label. One example's votes run down a column, not along a row.
def majority_vote(votes):
    return np.array([np.bincount(row).argmax() for row in votes])


# %% majority_vote: rounds-the-mean
# Labels are names, not amounts: votes for 0 and 2 do not make a 1. Count how often each label occurs.
def majority_vote(votes):
    return np.round(votes.mean(axis=0)).astype(int)


# %% majority_vote: first-in-a-tie
# Your winners are right except in ties, where you take the label that was voted for first. Which one should win?
def majority_vote(votes):
    return np.array([max(column, key=column.count) for column in votes.T.tolist()])


# %% majority_vote: returns-the-count
# You returned how many votes the winner got. Which label got them?
def majority_vote(votes):
    return np.array([np.bincount(column).max() for column in votes.T])


# %% bootstrap_sample: no-repeats
# Your sample holds every row exactly once, so every tree would learn the same thing. A row that was picked must be
# able to come up again.
def bootstrap_sample(X, y, rng):
    rows = rng.choice(len(X), size=len(X), replace=False)
    return X[rows], y[rows]


# %% bootstrap_sample: labels-apart
# The rows no longer have their own labels. How can one random draw serve for both X and y?
def bootstrap_sample(X, y, rng):
    return rng.choice(X, size=len(X)), rng.choice(y, size=len(y))


# %% bootstrap_sample: same-sample
# Two calls gave the very same sample. A seed inside the function restarts the random numbers each time: draw from the
# `rng` that you are given.
def bootstrap_sample(X, y, rng):
    rows = np.random.default_rng(42).integers(len(X), size=len(X))
    return X[rows], y[rows]


# %% bootstrap_sample: misses-a-row
# Look at the range that you draw from. Rows count from 0, and numpy already leaves out the upper end.
def bootstrap_sample(X, y, rng):
    rows = rng.integers(0, len(X) - 1, size=len(X))
    return X[rows], y[rows]


# %% choose_split: no-fresh-draw
# Each call should see only its own random draw of columns. Do you search all of them, always take the same ones, or
# set a seed inside the function?
def choose_split(X, y, max_features, rng):
    feature = min(range(X.shape[1]), key=lambda j: best_threshold(X[:, j], y)[1])
    return feature, best_threshold(X[:, feature], y)[0]


# %% choose_split: repeats
# Some columns are going unscored. Can your draw pick the same column twice, and do you compare all that you drew?
def choose_split(X, y, max_features, rng):
    features = rng.choice(X.shape[1], size=max_features)
    feature = min(features, key=lambda j: best_threshold(X[:, j], y)[1])
    return feature, best_threshold(X[:, feature], y)[0]


# %% choose_split: position-in-draw
# Both must belong to the winning column. Its position among the columns that you drew is not its number in X.
def choose_split(X, y, max_features, rng):
    features = rng.choice(X.shape[1], size=max_features, replace=False)
    splits = [best_threshold(X[:, j], y) for j in features]
    best = np.argmin([impurity for _, impurity in splits])
    return best, splits[best][0]


# %% choose_split: highest-impurity
# You picked the worst split. Impurity measures how mixed the two sides still are: do you want more of it, or less?
def choose_split(X, y, max_features, rng):
    features = rng.choice(X.shape[1], size=max_features, replace=False)
    feature = max(features, key=lambda j: best_threshold(X[:, j], y)[1])
    return feature, best_threshold(X[:, feature], y)[0]


# %% grow_forest: no-repeats
# `grow` was handed every row exactly once. Each tree should learn from a bootstrap sample, with some rows repeated and
# others left out.
def grow_forest(X, y, n_trees, grow, rng):
    return [grow(X, y) for _ in range(n_trees)]


# %% grow_forest: same-sample
# Several trees got the very same sample. Do you draw it once before the loop, or restart the random numbers with a
# seed?
def grow_forest(X, y, n_trees, grow, rng):
    sample = bootstrap_sample(X, y, rng)
    return [grow(*sample) for _ in range(n_trees)]


# %% grow_forest: sample-of-a-sample
# Rows are getting lost. If a sample is stored under the names X and y, what is the next sample drawn from?
def grow_forest(X, y, n_trees, grow, rng):
    trees = []
    for _ in range(n_trees):
        X, y = bootstrap_sample(X, y, rng)
        trees.append(grow(X, y))
    return trees


# %% grow_forest: labels-apart
# The rows that `grow` gets no longer have their own labels. Both must come from one and the same draw.
def grow_forest(X, y, n_trees, grow, rng):
    return [grow(bootstrap_sample(X, y, rng)[0], y) for _ in range(n_trees)]


# %% prepare: median-of-all-rows
# Your fill value comes from both tables together, so the test rows leak into training. Which rows may a model learn
# from?
def prepare(train, test, right=prepare):
    age = {"age": pd.concat([train, test])["age"].median()}
    return right(train.fillna(age), test.fillna(age))


# %% prepare: median-of-each-table
# The test table is filled with its own median. A single new passenger would have none: learn one value, and use it in
# both tables.
def prepare(train, test, right=prepare):
    return right(train, test.fillna({"age": test["age"].median()}))


# %% prepare: mean-age
# You filled the gaps with the mean, which a few old passengers pull upwards. Use the middle value.
def prepare(train, test, right=prepare):
    age = {"age": train["age"].mean()}
    return right(train.fillna(age), test.fillna(age))


# %% prepare: gaps-remain
# The ages still have their gaps. `fillna` returns a new column, and in pandas 3 even `table["age"].fillna(...,
# inplace=True)` leaves the table as it was. Where does your result go?
def prepare(train, test, right=prepare):
    train_ready, test_ready = right(train, test)
    return train_ready.assign(age=train["age"]), test_ready.assign(age=test["age"])


# %% prepare: flags-the-men
# Your `female` column is 1 for the men. Codes given in alphabetical order come out the wrong way round here.
def prepare(train, test, right=prepare):
    return tuple(table.assign(female=1 - table["female"]) for table in right(train, test))


# %% prepare: ports-from-the-table
# Nobody in this table boarded there, and `get_dummies` makes columns only for the values that it sees. The model needs
# the same columns every time, so start from the list of all ports.
def prepare(train, test):
    def encode(table):
        table = table.assign(sex=table["sex"] == "female", age=table["age"].fillna(train["age"].median()))
        return pd.get_dummies(table.rename(columns={"sex": "female"}), columns=["port"])

    return encode(train), encode(test)


# %% train_forest: not-fitted
# This forest has its settings, but no trees yet. Which method makes it learn from X and y?
def train_forest(X, y):
    return RandomForestClassifier(n_estimators=100)


# %% train_forest: regressor
# A regressor predicts amounts, such as 0.37. Survival is a label, which calls for the other kind of forest.
def train_forest(X, y):
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(max_depth=3).fit(X, y)


# %% train_forest: few-trees
# A small vote is an unsteady one. Look up which setting counts the trees.
def train_forest(X, y):
    return RandomForestClassifier(n_estimators=10).fit(X, y)


# %% train_forest: shallow-trees
# The forest does poorly even on its training rows. A vote cancels noise, but cannot find a pattern that every tree is
# too small to hold. Does a setting stop the trees from growing, or did you fit on only part of X?
def train_forest(X, y):
    return RandomForestClassifier(max_depth=1).fit(X, y)


# %% shuffle_drop: no-difference
# The drop is 0 even for a column that the model needs, so both accuracies come from the same table. `shuffled = X`
# makes no copy, and `rng.permutation` changes nothing unless you store its result.
def shuffle_drop(predict, X, y, column, rng):
    shuffled = X
    shuffled[:, column] = rng.permutation(X[:, column])
    return np.mean(predict(X) == y) - np.mean(predict(shuffled) == y)


# %% shuffle_drop: whole-rows
# Every column gets the same large drop, even one that the model ignores. Only the given column should move; the others
# must stay beside their labels.
def shuffle_drop(predict, X, y, column, rng):
    return np.mean(predict(X) == y) - np.mean(predict(rng.permutation(X)) == y)


# %% shuffle_drop: accuracy-after
# That is the accuracy after the shuffle. How far did it fall?
def shuffle_drop(predict, X, y, column, rng):
    shuffled = X.copy()
    shuffled[:, column] = rng.permutation(X[:, column])
    return np.mean(predict(shuffled) == y)


# %% shuffle_drop: after-minus-before
# Your sign is the wrong way round. A column that the model needs should have a positive drop.
def shuffle_drop(predict, X, y, column, rng):
    shuffled = X.copy()
    shuffled[:, column] = rng.permutation(X[:, column])
    return np.mean(predict(shuffled) == y) - np.mean(predict(X) == y)
