import statistics

import numpy as np
import pandas as pd
from sklearn import ensemble, impute, metrics


def majority_vote(votes):
    return [min(statistics.multimode(column)) for column in zip(*votes.tolist(), strict=True)]


def bootstrap_sample(X, y, rng):
    counts = rng.multinomial(len(y), np.full(len(y), 1 / len(y)))
    return [np.repeat(X, counts, axis=0).astype(np.float32), np.repeat(y, counts).tolist()]


def choose_split(X, y, max_features, rng):
    features = list(range(len(X[0])))
    rng.shuffle(features)
    best, lowest = None, float("inf")
    for feature in features[:max_features]:
        threshold, impurity = best_threshold(X[:, feature], y)  # noqa: F821  The starter defines it.
        if impurity <= lowest:
            best, lowest = [feature, np.float32(threshold)], impurity
    return best


def grow_forest(X, y, n_trees, grow, rng):
    trees = []
    for rows in rng.choice(len(y), size=(n_trees, len(y))):
        trees.insert(0, grow(X[rows], y[rows]))
    return trees


def prepare(train, test):
    imputer = impute.SimpleImputer(strategy="median").fit(train[["age"]])
    tables = []
    for table in (train, test):
        table = table.reset_index(drop=True).rename(columns={"sex": "female"})
        table["female"] = table["female"].map({"female": 1, "male": 0})
        table[["age"]] = imputer.transform(table[["age"]])
        table["port"] = pd.Categorical(table["port"], categories=["east", "north", "south"])
        tables.append(pd.get_dummies(table, columns=["port"]))
    return tables


def train_forest(X, y):
    model = ensemble.RandomForestClassifier(120, criterion="entropy", min_samples_leaf=3, oob_score=True)
    model.fit(X, y)
    return model


def shuffle_drop(predict, X, y, column, rng):
    before = metrics.accuracy_score(y, predict(X))
    X = np.array(X)
    rng.shuffle(X[:, column])
    return before - metrics.accuracy_score(y, predict(X))
