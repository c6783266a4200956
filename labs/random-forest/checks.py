from math import comb

import numpy as np
import pandas as pd

from graders.checks import check

# Over 250 draws, a default forest scores 0.840 (sd 0.007, lowest 0.823), and one deep tree 0.750 (highest 0.775).
TARGET = 0.79
PORTS = ["east", "north", "south"]
FEATURES = ["travel_class", "female", "age", "relatives", "fare", "ticket", *(f"port_{port}" for port in PORTS)]


def generator(rng):
    """A generator is copied on its way to the learner, so each call needs a new one."""
    return np.random.default_rng(rng.integers(2**63))


def pair(t, value, name, wanted):
    t.require(value is not None, f"{name}() returned None. Is a `return` missing?")
    is_pair = isinstance(value, tuple | list | np.ndarray) and getattr(value, "ndim", 1) and len(value) == 2
    t.require(is_pair, f"{name}() must return two values: `{wanted}`.")
    return value


@check("majority_vote")
def on_random_votes(t, rng):
    for trees, examples, labels in ((5, 6, 3), (4, 9, 2), (7, 7, 4), (6, 60, 5), (1, 4, 3)):
        t.compare(rng.integers(labels, size=(trees, examples)))


def labelled_rows(rng, m):
    """Rows that can be told apart even in float32, and their labels. A tree grown on them is shallow."""
    X = rng.permutation(3 * m).reshape(m, 3).astype(float)
    return X, (2 * X[:, 0] // m).astype(int)


def rows_drawn(t, X, y, X_sample, y_sample):
    """The row numbers that make up a sample, which must be a whole table of intact, rightly labelled rows."""
    X_sample = t.array(X_sample, X.shape, "The sample of X")
    y_sample = t.array(y_sample, y.shape, "The sample of y")
    numbers = {tuple(row): number for number, row in enumerate(X.tolist())}
    rows = [numbers.get(tuple(row)) for row in X_sample.tolist()]
    t.require(None not in rows, "The sample holds a row that is not in X. Pick whole rows, and keep them intact.")
    t.require(np.array_equal(y_sample, y[rows]), mistake="labels-apart")
    return np.array(rows)


def require_bootstraps(t, samples):
    """For samples of 200 rows. The number of different rows in one has mean 126.6 and standard deviation 4.4."""
    different = [len(set(rows)) for rows in samples]
    t.require(max(different) < 200, mistake="no-repeats")
    t.require(len({tuple(sorted(rows)) for rows in samples}) == len(samples), mistake="same-sample")
    return [count for count in different if not 96 <= count <= 157]


UNEVEN = "A sample of 200 rows holds {} different ones; with equally likely picks it would hold about 127."


@check("bootstrap_sample")
def draws_with_replacement(t, rng):
    def draw(X, y):
        sample = pair(t, t.answer(X, y, generator(rng)), "bootstrap_sample", "(X_sample, y_sample)")
        return rows_drawn(t, X, y, *sample)

    draw(*labelled_rows(rng, 6))
    X, y = labelled_rows(rng, 200)
    samples = [draw(X, y) for _ in range(30)]
    for count in require_bootstraps(t, samples):
        t.require(False, UNEVEN.format(count))
    if missed := sorted(set(range(200)) - set(np.concatenate(samples))):
        t.require(False, f"Row {missed[0]} of 200 was never picked in 30 samples.", mistake="misses-a-row")


def ranked_features(t, rng, d):
    """A table whose best splits do not tie, their thresholds, and its features from best to worst."""
    while True:
        y = rng.permutation(np.arange(30) % 2)
        X = (rng.normal(size=(30, d)) + y[:, None] * rng.uniform(0, 2, size=d)).round(2) + 10 * np.arange(d)
        thresholds, impurities = np.transpose([t.reference.best_threshold(column, y) for column in X.T])
        if np.diff(np.sort(impurities)).min() > 1e-3:
            return X, y, thresholds, np.argsort(impurities)


def chosen_feature(t, rng, X, y, thresholds, k):
    feature, threshold = pair(t, t.answer(X, y, k, generator(rng)), "choose_split", "(feature, threshold)")
    feature, threshold = t.array(feature, (), "The feature").item(), t.array(threshold, (), "The threshold").item()
    t.require(
        feature in range(len(thresholds)),
        f"The feature came out as {feature:g}; expected a column number from 0 to {len(thresholds) - 1}. "
        "Return `(feature, threshold)`, in that order.",
    )
    owners = np.flatnonzero(np.isclose(thresholds, threshold, atol=1e-4))
    if len(owners):
        message = f"You returned feature {feature:g} with the threshold of feature {owners[0]}."
        t.require(feature in owners, message, mistake="position-in-draw")
    t.expect(threshold, thresholds[int(feature)], f"The threshold for feature {feature:g}")
    return int(feature)


@check("choose_split")
def picks_the_best_of_a_fair_draw(t, rng):
    X, y, thresholds, ranking = ranked_features(t, rng, 4)
    chosen = {chosen_feature(t, rng, X, y, thresholds, 4) for _ in range(50)}
    t.require(chosen != {ranking[-1]}, mistake="highest-impurity")
    message = f"With max_features=4 and 4 columns, feature {ranking[0]} should always win."
    t.require(len(chosen) == 1, f"{message} You returned {sorted(chosen)} on different calls.", mistake="repeats")
    t.require(chosen == {ranking[0]}, f"{message} You returned {min(chosen)}. Keep the lowest impurity.")

    for d, k, calls in ((3, 1, 80), (6, 2, 250), (5, 3, 100)):
        X, y, thresholds, ranking = ranked_features(t, rng, d)
        chosen = [chosen_feature(t, rng, X, y, thresholds, k) for _ in range(calls)]
        setting = f"In {calls} calls with max_features={k} and {d} columns,"
        t.require(len(set(chosen)) > 1, f"{setting} feature {chosen[0]} always won.", mistake="no-fresh-draw")
        for rank, feature in enumerate(ranking):
            # It wins if it is drawn, and the other k - 1 all come from the features below it.
            share = comb(d - 1 - rank, k - 1) / comb(d, k)
            wins, expected = chosen.count(feature), calls * share
            t.require(
                abs(wins - expected) <= 6.5 * np.sqrt(expected * (1 - share)) and (wins > 0 or expected < 20),
                f"{setting} feature {feature} won {wins} times; a fair draw gives about {expected:.0f}. "
                "Draw exactly max_features different columns, and give every column the same chance.",
            )


@check("grow_forest")
def gives_each_tree_its_own_sample(t, rng):
    X, y = labelled_rows(rng, 200)
    given = []

    def grow(X, y):
        given.append((X, y))
        return {"label": len(given)}

    for n_trees in (int(rng.integers(5, 9)), 1):
        given.clear()
        trees = t.answer(X, y, n_trees, grow, generator(rng))
        t.require(trees is not None, "grow_forest() returned None. Is a `return` missing?")
        t.require(
            len(given) == n_trees,
            f"With n_trees={n_trees}, the number of calls to `grow` was {len(given)}. "
            "Get each tree from one call to the `grow` that you are handed.",
        )
        samples = [rows_drawn(t, X, y, *sample) for sample in given]
        for count in require_bootstraps(t, samples):
            t.require(False, UNEVEN.format(count), mistake="sample-of-a-sample" if count < 96 else "")
        is_list = isinstance(trees, list | tuple | np.ndarray) and len(trees) == n_trees
        t.require(
            is_list and all({"label": number + 1} in list(trees) for number in range(n_trees)),
            "Return a list that holds every tree that `grow` returned, and nothing else.",
        )


def two_tables(t, rng, train_size, test_size):
    """Both have gaps, and each wrong way to fill them gives another value than the right one."""
    while True:
        table, _ = t.reference.make_passengers(train_size + test_size, rng)
        table.loc[train_size:, "age"] += 15
        table.loc[[1, train_size + 1], "age"] = np.nan
        table.index = rng.permutation(len(table))
        train, test = table.iloc[:train_size].copy(), table.iloc[train_size:].copy()
        wrong = np.array([table["age"].median(), test["age"].median(), train["age"].mean()])
        if (abs(wrong - train["age"].median()) > 0.4).all() and len(set(wrong)) == 3:
            return train, test


def compare_tables(t, train, test):
    ready = pair(t, t.answer(train, test), "prepare", "(train_ready, test_ready)")
    for name, given, table in zip(("training", "test"), (train, test), ready, strict=True):
        if isinstance(table, pd.DataFrame):
            columns = list(table.columns)
            missing = [feature for feature in FEATURES if feature not in columns]
            unseen = {f"port_{port}" for port in PORTS if port not in set(given["port"])}
            hint = "ports-from-the-table" if missing and set(missing) <= unseen else ""
            t.require(not missing, f"The {name} table lacks {', '.join(missing)}.", mistake=hint)
            t.require(columns == FEATURES, f"The {name} table has the columns {columns}; expected {FEATURES}.")
            for feature in FEATURES:
                has_text = any(isinstance(value, str) for value in table[feature])
                t.require(not has_text, f"The {name} table's column {feature} holds text; expected numbers.")
    t.compare(train, test)


@check("prepare")
def on_tables_with_every_category(t, rng):
    for sizes in ((9, 6), (40, 25)):
        train, test = two_tables(t, rng, *sizes)
        for table in (train, test):
            table["port"] = rng.permutation(np.resize(PORTS, len(table)))
            table["sex"] = rng.permutation(np.resize(["female", "male"], len(table)))
        compare_tables(t, train, test)


@check("prepare")
def on_tables_that_lack_a_category(t, rng):
    for absent, sex in zip(PORTS, ("male", "female", "male"), strict=True):
        train, test = two_tables(t, rng, 9, 4)
        others = [port for port in PORTS if port != absent]
        short = train if absent == "north" else test
        short["port"] = rng.choice(others, size=len(short))
        test["sex"] = sex
        compare_tables(t, train, test)


@check("train_forest")
def predicts_unseen_passengers(t, rng):
    train, y_train = t.reference.make_passengers(1500, rng)
    test, y_test = t.reference.make_passengers(6000, rng)
    X_train, X_test = (table.to_numpy(float) for table in t.reference.prepare(train, test))
    # A forest fitted on the notebook's own table, and not on its arguments, knows the columns in another order.
    shift = rng.integers(1, X_train.shape[1])
    X_train, X_test = np.roll(X_train, shift, axis=1), np.roll(X_test, shift, axis=1)
    model = t.answer(X_train, y_train)
    t.require(model is not None, "train_forest() returned None. Is a `return` missing?")
    t.require(not t.is_a(model, "RandomForestRegressor"), mistake="regressor")
    t.require(t.is_a(model, "RandomForestClassifier"), "Return the fitted RandomForestClassifier itself.")
    t.require(hasattr(model, "estimators_"), mistake="not-fitted")
    trees = len(model.estimators_)
    t.require(trees >= 100, f"The number of trees is {trees}; it needs to be at least 100.", mistake="few-trees")
    accuracy = t.accuracy(model.predict(X_test), y_test)
    underfits = accuracy < TARGET and t.accuracy(model.predict(X_train), y_train) < accuracy + 0.06
    hint = "shallow-trees" if underfits else ""
    t.reach(accuracy, TARGET, "The accuracy on 6,000 unseen passengers", partial_from=0.75, mistake=hint)


@check("shuffle_drop")
def on_a_model_that_ignores_a_column(t, rng):
    """With this many rows, the drops from two fair shuffles differ by a standard deviation of 0.004."""
    strong, weak, ignored = (int(column) for column in rng.permutation(3))
    X = rng.random((20_000, 3))

    def predict(X):
        X = np.asarray(X)
        return ((X[:, strong] > 0.7) & (X[:, weak] > 0.15)).astype(int)

    y = predict(X) ^ (rng.random(len(X)) < rng.uniform(0.06, 0.12))
    for column in (strong, weak, ignored):
        t.compare(predict, X, y, column, generator(rng), atol=0.025)
