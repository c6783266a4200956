# %%
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

digits = load_digits()

# %% [markdown]
# ## A forest
# `train_forest(X, y)` returns a forest of 50 trees, fitted to rows of `digits.data` and their labels.


# %%
def train_forest(X, y):
    # BEGIN SOLUTION
    return RandomForestClassifier(n_estimators=50).fit(X, y)
    # END SOLUTION
