# %% prepare_images: not-scaled
# The shape is right, but the values still run up to 255. The network needs them between 0 and 1.
def prepare_images(images):
    return images.reshape(len(images), -1)


# %% prepare_images: by-largest
# You divide by the largest pixel in the batch, so the same grey becomes a different number in another batch. Which
# divisor never changes?
def prepare_images(images):
    return images.reshape(len(images), -1) / images.max()


# %% prepare_images: by-256
# Your values are slightly too small. A pixel has 256 possible values, but what is the largest, which should become
# exactly 1?
def prepare_images(images):
    return images.reshape(len(images), -1) / 256


# %% prepare_images: one-long-row
# All the images have run together into one vector. Keep the first axis, so that each image has a row of its own.
def prepare_images(images):
    return images.flatten() / 255


# %% prepare_images: not-flattened
# The values are right, but each image is still a table. A dense layer needs it as one row.
def prepare_images(images):
    return images / 255


# %% read_logits: logit-as-confidence
# The labels are right, but your confidences are the logits themselves, which need not lie between 0 and 1. What turns
# logits into probabilities?
def read_logits(logits):
    return logits.argmax(axis=1), logits.max(axis=1)


# %% read_logits: sums-everything
# Your probabilities sum to 1 over the whole batch, so they shrink as examples are added. Each row needs a sum of its
# own.
def read_logits(logits):
    powers = np.exp(logits)
    return logits.argmax(axis=1), powers.max(axis=1) / powers.sum()


# %% read_logits: down-the-columns
# You found the best example for each class, not the best class for each example. Along which axis do the classes lie?
def read_logits(logits):
    powers = np.exp(logits)
    return logits.argmax(axis=0), powers.max(axis=0) / powers.sum(axis=0)


# %% read_logits: every-probability
# You return the probabilities of all the classes. An example's confidence is just one of them: which?
def read_logits(logits):
    powers = np.exp(logits)
    return logits.argmax(axis=1), powers / powers.sum(axis=1, keepdims=True)


# %% build_classifier: no-input
# The model has no weights yet, because nothing tells it how many numbers an example has. What should come before the
# first dense layer?
def build_classifier(n_inputs, hidden_sizes, n_classes):
    hidden = [keras.layers.Dense(units, activation="relu") for units in hidden_sizes]
    return keras.Sequential([*hidden, keras.layers.Dense(n_classes)])


# %% build_classifier: no-output-layer
# The model ends with its last hidden layer. Which layer gives one score for each class?
def build_classifier(n_inputs, hidden_sizes, n_classes):
    hidden = [keras.layers.Dense(units, activation="relu") for units in hidden_sizes]
    return keras.Sequential([keras.Input((n_inputs,)), *hidden])


# %% build_classifier: no-activation
# Your hidden layers only take weighted sums, so together they can do no more than one layer. A `Dense` layer has no
# activation unless you name one.
def build_classifier(n_inputs, hidden_sizes, n_classes):
    hidden = [keras.layers.Dense(units) for units in hidden_sizes]
    return keras.Sequential([keras.Input((n_inputs,)), *hidden, keras.layers.Dense(n_classes)])


# %% build_classifier: relu-output
# The output layer has ReLU too. That turns every negative logit into 0, so the network cannot tell an unlikely class
# from a very unlikely one. Only the hidden layers need it.
def build_classifier(n_inputs, hidden_sizes, n_classes):
    hidden = [keras.layers.Dense(units, activation="relu") for units in hidden_sizes]
    return keras.Sequential([keras.Input((n_inputs,)), *hidden, keras.layers.Dense(n_classes, activation="relu")])


# %% build_classifier: sigmoid-output
# A sigmoid scores each class on its own, so the outputs do not sum to 1. An image shows exactly one digit: look again
# at the two choices for the output layer.
def build_classifier(n_inputs, hidden_sizes, n_classes):
    hidden = [keras.layers.Dense(units, activation="relu") for units in hidden_sizes]
    return keras.Sequential([keras.Input((n_inputs,)), *hidden, keras.layers.Dense(n_classes, activation="sigmoid")])


# %% compiled_classifier: no-softmax
# Your model returns logits, but its loss takes them for probabilities, so softmax is never applied. How can the loss
# be told what it is getting?
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    loss = "sparse_categorical_crossentropy"
    model.compile(optimizer=keras.optimizers.Adam(learning_rate), loss=loss, metrics=["accuracy"])
    return model


# %% compiled_classifier: softmax-twice
# Your model already returns probabilities, but its loss is told to expect logits. Softmax belongs in just one of the
# two places.
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    model.add(keras.layers.Softmax())
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer=keras.optimizers.Adam(learning_rate), loss=loss, metrics=["accuracy"])
    return model


# %% compiled_classifier: one-hot-loss
# Most losses expect a target for each output, such as (0, 0, 1). Here a label is one number, such as 2. Which
# cross-entropy is made for that?
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True)
    model.compile(optimizer=keras.optimizers.Adam(learning_rate), loss=loss, metrics=["accuracy"])
    return model


# %% compiled_classifier: default-rate
# That is Adam's default, which you get by naming the optimizer with a string or giving it no argument. Where does
# your `learning_rate` parameter go?
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer="adam", loss=loss, metrics=["accuracy"])
    return model


# %% compiled_classifier: exact-match-metric
# The class `Accuracy` tests whether the outputs equal the labels, and `CategoricalAccuracy` needs one-hot rows. If
# you name the metric with a string, Keras picks the version that fits.
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer=keras.optimizers.Adam(learning_rate), loss=loss, metrics=[keras.metrics.Accuracy()])
    return model


# %% compiled_classifier: returns-compile
# Your function returned None. `compile` changes the model in place and returns nothing, so return the model itself
# afterwards.
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    return model.compile(optimizer=keras.optimizers.Adam(learning_rate), loss=loss, metrics=["accuracy"])


# %% train_classifier: returns-history
# You returned what `fit` returns, which is the record of the training. The learned weights are in the model itself.
def train_classifier(X, y):
    model = compiled_classifier(256, [64, 32], 10, 0.003)
    return model.fit(X, y, epochs=2, batch_size=64, verbose=0)


# %% train_classifier: never-fitted
# The model that you return has not been fitted, so its weights are still random. Compiling only prepares it for
# training.
def train_classifier(X, y):
    return compiled_classifier(256, [64, 32], 10, 0.003)


# %% train_classifier: one-epoch
# The model saw each example only once. How many passes does `fit` make unless you tell it otherwise?
def train_classifier(X, y):
    model = compiled_classifier(256, [64, 32], 10, 0.003)
    model.fit(X, y, batch_size=64, verbose=0)
    return model


# %% train_classifier: large-rate
# Your learning rate is very large for Adam, so each step overshoots and the loss cannot settle. Watch the loss with
# `verbose=2` as you change it.
def train_classifier(X, y):
    model = compiled_classifier(256, [64, 32], 10, 0.3)
    model.fit(X, y, epochs=15, batch_size=64, verbose=0)
    return model


# %% train_regressor: returns-history
# You returned what `fit` returns, which is the record of the training. The learned weights are in the model itself.
def train_regressor(X, y):
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), standardise, *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    return model.fit(X, y, epochs=2, verbose=0)


# %% train_regressor: never-fitted
# The model that you return has not been fitted, so its weights are still random. Compiling only prepares it for
# training.
def train_regressor(X, y):
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), standardise, *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    return model


# %% train_regressor: one-epoch
# The model saw each example only once. How many passes does `fit` make unless you tell it otherwise?
def train_regressor(X, y):
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), standardise, *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(), loss="mse")
    model.fit(X, y, verbose=0)
    return model


# %% train_regressor: unscaled
# The raw columns seem to go straight into a dense layer, where years near 2,000 swamp the rest. Which layer puts them
# on one scale?
def train_regressor(X, y):
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model


# %% train_regressor: not-adapted
# Your `Normalization` layer has not measured the columns, so it passes them on unchanged. `fit` does not do that step
# for you.
def train_regressor(X, y):
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), keras.layers.Normalization(), *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model


# %% train_regressor: scaled-outside
# The model does well on standardised rows, but it is given raw ones. Make the scaling a part of the model, and fit it
# on the raw rows.
def train_regressor(X, y):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model


# %% train_regressor: squashed-output
# No prediction exceeds 1, though most prices do. What does the output layer's activation do to their range?
def train_regressor(X, y):
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    hidden = [keras.layers.Dense(32, activation="relu") for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), standardise, *hidden, keras.layers.Dense(1, activation="sigmoid")])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model


# %% train_regressor: no-activation
# Your predictions are a linear function of the columns, which cannot follow the U in the years. What lets a network
# bend?
def train_regressor(X, y):
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    hidden = [keras.layers.Dense(32) for _ in range(2)]
    model = keras.Sequential([keras.Input((3,)), standardise, *hidden, keras.layers.Dense(1)])
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model


# %% train_regressor: diverged
# The model predicts NaN (not a number), because its weights grew without limit during training. That happens when
# the steps are too large. Are the columns standardised, and is the learning rate small enough?
def train_regressor(X, y):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(32), keras.layers.Dense(1)])
    model.compile(optimizer="sgd", loss="mse")
    model.fit(X, y, epochs=3, verbose=0)
    return model
