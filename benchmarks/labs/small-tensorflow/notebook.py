# %%
import keras


def make_data(m, rng):
    """Generates m noisy copies of ten patterns of 64 pixels, and their labels."""
    patterns, labels = rng.normal(size=(10, 64)), rng.integers(10, size=m)
    return (patterns[labels] + rng.normal(size=(m, 64))).astype("float32"), labels


# %% [markdown]
# ## A dense network
# `train_network(X, y)` returns a network with one hidden layer and ten outputs, fitted for five epochs.


# %%
def train_network(X, y):
    # BEGIN SOLUTION
    model = keras.Sequential([keras.Input(shape=(64,))])
    model.add(keras.layers.Dense(32, activation="relu"))
    model.add(keras.layers.Dense(10, activation="softmax"))
    model.compile(optimizer="adam", loss="sparse_categorical_crossentropy")
    model.fit(X, y, epochs=5, verbose=0)
    return model
    # END SOLUTION
