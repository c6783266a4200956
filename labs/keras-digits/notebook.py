# %% [markdown]
# Keras is a library that builds and trains neural networks. It works out every gradient for you, which leaves you
# three decisions, each with a step of its own:
#
# | Step | The question that it answers | In Keras |
# |---|---|---|
# | Build | How do inputs become outputs? | `keras.Sequential([...])` |
# | Compile | What counts as wrong, and how do the weights move? | `model.compile(...)` |
# | Fit | From which examples, and for how long? | `model.fit(...)` |
#
# You will take these steps twice: for a **classifier**, which says which digit a picture shows, and for a
# **regressor**, which estimates the price of a flat. Neither needs a GPU.
#
# ## The digits
#
# A grey picture is a table of numbers. Ours have 16 rows and 16 columns of **pixels**, each a whole number from 0
# (blank paper) to 255 (full ink). The digit that a picture shows is its **label**.
#
# ![Thirty generated digits, three of each kind, in varied positions, slants and thicknesses](figures/digits.png)
#
# Nobody wrote these digits: they are generated. Each kind is one pen stroke through eight corners. The generator
# nudges the corners, slants and shifts the stroke, inks the pixels that lie close to it, and adds noise. Run the
# next cells as they are. You do not need to follow every line.

# %%
import keras
import matplotlib.pyplot as plt
import numpy as np

# The (x, y) corners of each digit's stroke, in pixels from the centre. y points down.
STROKES = (
    ((0, -5), (-3, -3), (-3, 3), (-1, 5), (1, 5), (3, 3), (3, -3), (0, -5)),
    ((-2, -3), (0, -5), (0, -3), (0, -1), (0, 1), (0, 3), (0, 4), (0, 5)),
    ((-3, -3), (-1, -5), (2, -5), (3, -2), (0, 2), (-3, 5), (0, 5), (3, 5)),
    ((-3, -4), (1, -5), (3, -3), (0, 0), (3, 2), (2, 4), (0, 5), (-3, 4)),
    ((2, 5), (2, 0), (2, -5), (0, -3), (-2, 0), (-3, 2), (0, 2), (4, 2)),
    ((3, -5), (-2, -5), (-3, -1), (1, -1), (3, 1), (3, 3), (0, 5), (-3, 4)),
    ((2, -5), (-2, -2), (-3, 3), (0, 5), (3, 4), (3, 1), (0, 0), (-3, 2)),
    ((-3, -5), (0, -5), (3, -5), (2, -3), (1, -1), (0, 1), (-1, 3), (-1, 5)),
    ((0, -5), (-3, -3), (3, 3), (1, 5), (-1, 5), (-3, 3), (3, -3), (0, -5)),
    ((3, -2), (0, 0), (-3, -1), (-3, -4), (0, -5), (3, -4), (2, 2), (0, 5)),
)


def draw_digits(m, rng):
    """Generates m images, of shape (m, 16, 16), and their m labels."""
    labels = rng.integers(10, size=m)
    corners = np.array(STROKES)[labels] + rng.normal(0, 0.5, (m, 8, 2))
    corners[:, :, 0] += rng.uniform(-0.25, 0.25, (m, 1)) * corners[:, :, 1]  # Slant.
    corners += rng.uniform(-1.5, 1.5, (m, 1, 2))  # Shift.

    # Find each pixel's distance from the stroke, one straight piece at a time.
    x, y = np.meshgrid(np.arange(16) - 7.5, np.arange(16) - 7.5)
    distance = np.full((m, 16, 16), np.inf)
    for piece in range(7):
        x0, y0 = corners[:, piece].T.reshape(2, m, 1, 1)
        dx, dy = (corners[:, piece + 1] - corners[:, piece]).T.reshape(2, m, 1, 1)
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx**2 + dy**2), 0, 1)
        squared = (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2
        distance = np.minimum(distance, np.sqrt(squared))

    thickness = rng.uniform(1, 1.7, (m, 1, 1))
    ink = np.clip(thickness - distance, 0, 1) + rng.normal(0, 0.12, (m, 16, 16))
    return (255 * np.clip(ink, 0, 1)).astype(np.uint8), labels


def show_digits(images, titles):
    """Draws up to ten images in a row."""
    _, axes = plt.subplots(1, 10, figsize=(10, 1.5))
    for ax in axes:
        ax.axis("off")
    for ax, image, title in zip(axes, images, titles, strict=False):
        ax.imshow(image, cmap="gray_r")
        ax.set_title(title)
    plt.show()


# %%
train_images, train_labels = draw_digits(2000, np.random.default_rng(1))
test_images, test_labels = draw_digits(1000, np.random.default_rng(2))

print(train_images.shape, train_images.dtype)
show_digits(train_images, train_labels)

# %% [markdown]
# The network will learn from the 2,000 training images. The 1,000 test images are kept from it, so that they can
# show how well it reads digits that it has never seen.
#
# ## Exercise 1: Prepare the pixels
#
# Our network takes one row of numbers for each example, and it learns best when those numbers are small. So each
# image is **flattened**, by laying its rows end to end from the top one down, and **scaled**, by dividing by 255.
# With a tiny image:
#
# $$\begin{pmatrix} 0 & 51 \\ 102 & 204 \end{pmatrix} \;\to\; (0, 51, 102, 204) \;\to\; (0, 0.2, 0.4, 0.8)$$
#
# The divisor is 255 even if no pixel is that dark. That way a shade of grey becomes the same number in every image.
#
# **Write `prepare_images(images)`.** `images` is an array of whole numbers from 0 to 255, of shape
# `(m, height, width)`, where each of the three may be any size from 1 up. Return an array of shape
# `(m, height * width)` whose row `i` is image `i`, flattened and scaled. An array's `reshape` method reads row by
# row, which is the order that you want.


# %%
def prepare_images(images):
    """Turns (m, height, width) pixels, 0 to 255, into m flat rows, 0 to 1."""
    # BEGIN SOLUTION
    return images.reshape(len(images), -1) / 255
    # END SOLUTION


# %%
print(prepare_images(np.array([[[0, 51], [102, 204]]])))  # Expect [[0. 0.2 0.4 0.8]]
print(prepare_images(train_images).shape)  # Expect (2000, 256)

# %% [markdown]
# ## Exercise 2: Read the network's answer
#
# A classifier gives one score for each class. These scores are called **logits**. They can be any numbers, and the
# class with the highest one is the prediction. The **softmax** function turns a row of logits $z$ into
# probabilities, which are positive and sum to 1:
#
# $$p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$
#
# By hand, with three classes:
#
# | | Class 0 | Class 1 | Class 2 | Sum |
# |---|---|---|---|---|
# | Logit $z_k$ | 1 | 3 | −1 | |
# | $e^{z_k}$ | 2.718 | 20.086 | 0.368 | 23.172 |
# | Probability $p_k$ | 0.117 | 0.867 | 0.016 | 1 |
#
# The prediction is class 1, and its probability, 0.867, is the network's **confidence**. Softmax never changes which
# class leads. It only says by how much.
#
# ![Ten logits, some negative, and the probabilities that softmax makes of them](figures/softmax.png)
#
# **Write `read_logits(logits)`.** `logits` is an array of shape `(m, n_classes)`, with one row for each of
# $m \ge 1$ examples. Its values lie between −30 and 30, and no row has a tie. Return the pair
# `(labels, confidences)`, each of shape `(m,)`: every row's predicted class, counted from 0, and the softmax
# probability of that class. numpy's `argmax`, `max` and `sum` work along each row when given `axis=1`.


# %%
def read_logits(logits):
    """Returns (labels, confidences): each row's best class and its probability."""
    # BEGIN SOLUTION
    powers = np.exp(logits)
    return logits.argmax(axis=1), powers.max(axis=1) / powers.sum(axis=1)
    # END SOLUTION


# %%
# Expect the labels [1, 0] and confidences near [0.867, 0.576].
print(read_logits(np.array([[1.0, 3.0, -1.0], [1.0, 0.0, 0.0]])))

# %% [markdown]
# ## Exercise 3: Build the network
#
# A **dense layer** is a set of **units**. Each unit takes a weighted sum of all the layer's inputs, adds a number
# of its own called the **bias**, and passes the result through an **activation** function $g$. For a row of inputs
# $a$, the whole layer computes
#
# $$a_\text{out} = g(aW + b)$$
#
# where $W$ has a row for each input and a column for each unit. The layers before the last are called **hidden**.
# Their usual activation is **ReLU**, $g(z) = \max(0, z)$. A unit with inputs $(1, 2)$, weights $(0.5, -1)$ and bias
# $1$ sums to $0.5 - 2 + 1 = -0.5$, so it gives 0. This bend is essential: without it, any stack of layers could do
# no more than one layer.
#
# ![A network with 256 inputs, hidden layers of 64 and 32 units, and 10 outputs](figures/network.png)
#
# The weights and biases are the **parameters**, the numbers that training changes. A layer with $n$ inputs and $u$
# units has $n \cdot u + u$ of them:
#
# | Layer | Weights | Biases | Parameters |
# |---|---|---|---|
# | First hidden | 256 × 64 | 64 | 16,448 |
# | Second hidden | 64 × 32 | 32 | 2,080 |
# | Output | 32 × 10 | 10 | 330 |
# | All | | | 18,858 |
#
# In Keras, a `Sequential` model is a list of layers, each feeding the next. `keras.Input` comes first and gives the
# shape of *one* example, from which Keras creates weights of the right sizes. A `Dense` layer has no activation
# unless you name one. Here is a small model with 3 inputs and 2 outputs:

# %%
toy = keras.Sequential([keras.Input(shape=(3,))])
toy.add(keras.layers.Dense(4, activation="relu"))
toy.add(keras.layers.Dense(2))

toy.summary()  # (3 * 4 + 4) + (4 * 2 + 2) = 26 parameters. None means "any m".
print(toy(np.array([[0.5, 0.1, 0.9]])))  # Meaningless so far: the weights are random.

# %% [markdown]
# **Write `build_classifier(n_inputs, hidden_sizes, n_classes)`.** Return a new Keras model, Sequential or
# functional, with these parts and nothing else:
#
# 1. A `keras.Input` for rows of `n_inputs` numbers.
# 2. One dense layer with ReLU for each entry of the list `hidden_sizes`, in order, with that many units. The list
#    has one entry or more.
# 3. A dense output layer of `n_classes` units. Give it no activation, so that it returns logits, or
#    `activation="softmax"`, so that it returns probabilities. Either is accepted.


# %%
def build_classifier(n_inputs, hidden_sizes, n_classes):
    """Returns an untrained model: an input, ReLU layers, and a unit for each class."""
    # BEGIN SOLUTION
    model = keras.Sequential([keras.Input(shape=(n_inputs,))])
    for units in hidden_sizes:
        model.add(keras.layers.Dense(units, activation="relu"))
    model.add(keras.layers.Dense(n_classes))
    return model
    # END SOLUTION


# %%
build_classifier(256, [64, 32], 10).summary()  # Expect 18,858 parameters.

# %% [markdown]
# ## Exercise 4: Compile it
#
# Compiling trains nothing. It tells the model three things that training will need.
#
# **The loss** is the number that training makes small. A classifier uses **cross-entropy**, which looks at the
# probability given to each example's true label $y_i$ and averages over the $m$ examples:
#
# $$L = -\frac{1}{m} \sum_{i=1}^{m} \ln p_{i, y_i}$$
#
# Take the probabilities $(0.117, 0.867, 0.016)$ from above. If the true label is 1, the loss is
# $-\ln 0.867 = 0.14$. If it is 2, the loss is $-\ln 0.016 = 4.1$: being sure and wrong costs a lot.
#
# Keras has two versions. `SparseCategoricalCrossentropy` takes labels that are whole numbers, as ours are.
# `CategoricalCrossentropy` takes **one-hot** rows, such as $(0, 0, 1)$ for label 2. Both live in `keras.losses`.
#
# Softmax must be applied exactly once, either by the model or by the loss:
#
# | The output layer has | So it returns | The loss to pair it with |
# |---|---|---|
# | no activation | logits | `SparseCategoricalCrossentropy(from_logits=True)` |
# | `activation="softmax"` | probabilities | `SparseCategoricalCrossentropy()` |
#
# The string `"sparse_categorical_crossentropy"` is short for the loss in the second row. Beware of pairing it with
# logits: that raises no error, and the network just learns badly. The first row is the safer habit, since the loss
# never has to take the logarithm of a probability that was rounded to 0.
#
# **The optimizer** moves each weight a little in the direction that lowers the loss. The **learning rate** sets the
# size of those steps. `keras.optimizers.SGD` is plain gradient descent. `keras.optimizers.Adam` also adapts the step
# to each weight, and is the usual first choice.
#
# **The metrics** are only reported, and have no effect on the weights. `"accuracy"` is the share of predictions that
# are right.
#
# This is how the toy model would be compiled to predict two quantities, with other choices than a classifier needs:

# %%
toy.compile(
    optimizer=keras.optimizers.SGD(learning_rate=0.1),
    loss=keras.losses.MeanSquaredError(),
    metrics=["mean_absolute_error"],
)

# %% [markdown]
# **Write `compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate)`.** Get a model from your
# `build_classifier`, compile it, and return the model. Use Adam with the given learning rate, the cross-entropy for
# whole-number labels that matches your output layer, and accuracy as a metric.


# %%
def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    """Returns an untrained classifier with Adam, cross-entropy and accuracy set."""
    # BEGIN SOLUTION
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    model.compile(
        optimizer=keras.optimizers.Adam(learning_rate=learning_rate),
        loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        metrics=["accuracy"],
    )
    return model
    # END SOLUTION


# %%
# An untrained network guesses, and gives each digit a probability of about 1/10.
# Expect an accuracy near 0.1 and a loss near -ln(1/10) = 2.3, most often a bit above.
untrained = compiled_classifier(256, [64, 32], 10, 0.003)
test_rows = prepare_images(test_images)
print(untrained.evaluate(test_rows, test_labels, verbose=0, return_dict=True))

# %% [markdown]
# ## Exercise 5: Train it
#
# `fit` shuffles the examples and cuts them into **batches**. For each batch it computes the loss and lets the
# optimizer take one step. One pass through all the examples is an **epoch**.
#
# | Argument of `model.fit(X, y, ...)` | Meaning | Default |
# |---|---|---|
# | `epochs` | the number of passes | 1 |
# | `batch_size` | the examples in each step | 32 |
# | `validation_split` | the share of rows that is scored after each epoch and never trained on | 0 |
# | `verbose` | 0 prints nothing, 2 prints a line for each epoch | a progress bar |
#
# With 2,000 examples and `validation_split=0.2`, there are 1,600 to train on. In batches of 64 that makes 25 steps
# an epoch, so in 20 epochs the optimizer takes 500 steps.
#
# `fit` changes the model in place. What it returns is a `History`, whose `history` attribute holds each epoch's loss
# and metrics. Plotted, they look like this:
#
# ![Loss and accuracy over 40 epochs, for the training rows and the validation rows](figures/training.png)
#
# Judge by the validation curves. Once they level off, further epochs only teach the network the quirks of its
# training images, which is called **overfitting**. If both losses are still falling, train for longer. If they jump
# about all the time or stay high, lower the learning rate. A brief wobble is normal.
#
# **Write `train_classifier(X, y)`.** `X` holds 2,000 generated digits that are already prepared, in shape
# `(2000, 256)`, and `y` holds their labels. Make a new model, fit it, and return the model. Given prepared rows, it
# must return ten logits or ten probabilities for each, and reach an **accuracy of 0.88** on newly generated digits.
#
# The settings are yours to choose. The network of Exercise 3, with a learning rate of 0.003 and 15 epochs in
# batches of 64, is enough. Keep the training under a minute.


# %%
def train_classifier(X, y):
    """Returns a new model, fitted to the prepared images X and their labels y."""
    # BEGIN SOLUTION
    model = compiled_classifier(X.shape[1], [64, 32], 10, learning_rate=0.003)
    model.fit(X, y, epochs=15, batch_size=64, verbose=0)
    return model
    # END SOLUTION


# %%
classifier = train_classifier(prepare_images(train_images), train_labels)
outputs = classifier.predict(test_rows, verbose=0)
guesses = outputs.argmax(axis=1)
print(np.mean(guesses == test_labels))  # Expect about 0.96. It varies from run to run.

# %% [markdown]
# One number hides what goes wrong, so look at some of the errors. Which digits does the network confuse, and would
# you have read them correctly?

# %%
wrong = np.flatnonzero(guesses != test_labels)
show_digits(test_images[wrong], [f"{guesses[i]}, not {test_labels[i]}" for i in wrong])

# %% [markdown]
# ### Real handwriting
#
# This part is not graded. scikit-learn ships 1,797 digits that people wrote by hand, as 8 × 8 images with values
# from 0 to 16. Your functions can train a network for them too.

# %%
from sklearn.datasets import load_digits

real = load_digits()
real_rows = prepare_images(real.images * 255 / 16)
real_model = compiled_classifier(64, [64, 32], 10, 0.003)
real_model.fit(real_rows[:1400], real.target[:1400], epochs=20, verbose=0)

show_digits(real.images, real.target)
_, accuracy = real_model.evaluate(real_rows[1400:], real.target[1400:], verbose=0)
print(accuracy)  # Expect about 0.9.

# %% [markdown]
# ## Exercise 6: Predict a number
#
# The same three steps give a regressor. Only the end of the network, and how it is judged, change:
#
# | | Classifier | Regressor |
# |---|---|---|
# | Output layer | a unit for each class | one unit, with no activation |
# | Loss | cross-entropy | mean squared error, `"mse"`: $\frac{1}{m} \sum_i (\hat y_i - y_i)^2$ |
# | Judged by | accuracy | $R^2$ |
#
# Here $\hat y_i$ is the prediction and $y_i$ the true value. $R^2$ is 1 minus the mean squared error divided by the
# variance of the true values. It is 1 for perfect predictions, 0 for always predicting the mean, and negative for
# anything worse. True values $(1, 3)$ have variance 1. The predictions $(1.5, 3.5)$ have a mean squared error of
# 0.25, so their $R^2$ is 0.75.
#
# The data is a generated table of flats. Its columns are the area in m², the year of building and the distance from
# the town centre in km. The prices are in hundreds of thousands.


# %%
def make_flats(m, rng):
    """Generates m rows of (area, year, distance) and their m prices."""
    area = rng.uniform(30, 130, m)
    year = rng.uniform(1900, 2020, m)
    distance = rng.uniform(0, 15, m)
    location = 1 + np.exp(-distance / 4)
    period = 2 * ((year - 1960) / 60) ** 2  # Both old and new buildings sell well.
    prices = 0.015 * area * location + period + rng.normal(0, 0.12, m)
    return np.column_stack([area, year, distance]).round(1), prices


# %%
train_flats, train_prices = make_flats(1000, np.random.default_rng(3))
test_flats, test_prices = make_flats(500, np.random.default_rng(4))
print(train_flats[:3], train_prices[:3].round(2), sep="\n")

# %% [markdown]
# ![Price against area, year and distance. Against the year it forms a U](figures/flats.png)
#
# No straight line follows that U, so the network needs hidden layers with an activation. There is a second problem:
# a year is hundreds of times as large as a distance, so it swamps every weighted sum. The cure is to **standardise**
# each column with its mean $\mu$ and standard deviation $\sigma$:
#
# $$x' = \frac{x - \mu}{\sigma}$$
#
# With $\mu = 1960$ and $\sigma = 35$, the year 1995 becomes 1. A `Normalization` layer does this inside the model,
# so whoever uses the model later cannot forget to. Its `adapt` method measures $\mu$ and $\sigma$. Show it the
# training rows only, and do so before you fit: `fit` does not do it for you.

# %%
example_layer = keras.layers.Normalization()
example_layer.adapt(train_flats)
print(example_layer(train_flats[:3]))  # Every column now lies between about -2 and 2.

# %% [markdown]
# **Write `train_regressor(X, y)`.** `X` holds 1,000 raw rows from `make_flats`, in shape `(1000, 3)`, and `y` holds
# their prices. Build, compile and fit a new Keras model, and return it. Given *raw* rows, it must return one price
# for each, and reach an **$R^2$ of 0.9** on newly generated flats.
#
# The settings are again yours. This is enough: an input, a `Normalization` layer adapted to `X`, two hidden ReLU
# layers of 32 units and the output layer, trained by Adam with a learning rate of 0.01 for 20 epochs in batches
# of 64. Keep the training under a minute.


# %%
def train_regressor(X, y):
    """Returns a new model that takes raw rows like X and predicts prices like y."""
    # BEGIN SOLUTION
    standardise = keras.layers.Normalization()
    standardise.adapt(X)
    model = keras.Sequential([keras.Input(shape=(X.shape[1],)), standardise])
    model.add(keras.layers.Dense(32, activation="relu"))
    model.add(keras.layers.Dense(32, activation="relu"))
    model.add(keras.layers.Dense(1))
    model.compile(optimizer=keras.optimizers.Adam(learning_rate=0.01), loss="mse")
    model.fit(X, y, epochs=20, batch_size=64, verbose=0)
    return model
    # END SOLUTION


# %%
regressor = train_regressor(train_flats, train_prices)
# The model returns a column, of shape (500, 1). ravel gives it the prices' shape.
estimates = regressor.predict(test_flats, verbose=0).ravel()
r2 = 1 - np.mean((estimates - test_prices) ** 2) / np.var(test_prices)
print(r2)  # Expect about 0.97.

# %% [markdown]
# ## Things to try
#
# - Fit a classifier with `validation_split=0.2` and plot `history["loss"]` and `history["val_loss"]` from what
#   `fit` returns. Do it again with only 200 images. How does the gap between the curves change?
# - Shift the test images sideways with `np.roll(test_images, 3, axis=2)` and measure the accuracy again. A dense
#   layer ties each weight to one position, so it cannot tell that the shape is the same. Convolutions address that.
# - Take the `Normalization` layer out of the regressor, and see what becomes of $R^2$.
