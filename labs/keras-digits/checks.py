"""The learner's models are examined through their handles, so TensorFlow never runs in the judge."""

from itertools import pairwise

import numpy as np

from graders.checks import check

ACCURACY_TARGET = 0.88  # The suggested settings give 0.95 to 0.98, and a single epoch less than 0.8.
R2_TARGET = 0.9  # The suggested settings give 0.96 to 0.97.


def softmax(logits):
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def relu(z):
    return np.maximum(z, 0)


def close(actual, expected):
    return np.allclose(actual, expected, rtol=1e-3, atol=1e-4)


def are_probabilities(outputs):
    return outputs.min() >= 0 and close(outputs.sum(axis=1), 1)


def cross_entropy(probabilities, labels):
    return -np.mean(np.log(probabilities[np.arange(len(labels)), labels]))


def fail(t, arguments, message="", mistake=""):
    """Feedback shows the last call, so repeat the one that the learner knows, in place of a probe of the model."""
    t.answer(*arguments)
    t.require(False, message, mistake=mistake)


def require_model(t, value):
    t.require(value is not None, "Your function returned None. It must end by returning the model.")
    t.require(t.is_a(value, "Model"), "Your function must return a Keras model.")


def require_fitted_model(t, value):
    t.require(not t.is_a(value, "History"), mistake="returns-history")
    require_model(t, value)


def outputs_of(t, model, X, width):
    return t.array(model(X.astype(np.float32)), (len(X), width), "The model's output").astype(float)


@check("prepare_images")
def flattens_and_scales(t, rng):
    # In the first batch no pixel reaches 255, so dividing by the largest one shows.
    for shape, limit in [((2, 2, 3), 220), ((1, 4, 4), 256), ((5, 16, 16), 256)]:
        t.compare(rng.integers(limit, size=shape, dtype=np.uint8))


@check("read_logits")
def finds_labels_and_confidences(t, rng):
    for shape in [(3, 4), (1, 3), (10, 10)]:
        t.compare(rng.normal(0, 2, shape))


def draw_sizes(rng, depth):
    """All differ, so that swapped layers show. Each is wide enough that some of its units are active."""
    n_inputs, *hidden_sizes = rng.choice(np.arange(9, 20), depth + 1, replace=False).tolist()
    return n_inputs, hidden_sizes, int(rng.integers(3, 8))


def built_model(t, n_inputs, hidden_sizes, n_classes):
    """The learner's model, once its weights have the right shapes."""
    model = t.answer(n_inputs, hidden_sizes, n_classes)
    require_model(t, model)
    t.require(model.built, mistake="no-input")
    sizes = [n_inputs, *hidden_sizes, n_classes]
    expected = [shape for n, units in pairwise(sizes) for shape in [(n, units), (units,)]]
    shapes = [t.array(weight, None, "A weight").shape for weight in model.get_weights()]
    told = (
        f"For {n_inputs} inputs, hidden sizes {hidden_sizes} and {n_classes} classes, the layers' weights and biases "
        f"have the shapes {shapes}; expected {expected}."
    )
    t.require(shapes != expected[:-2], told, mistake="no-output-layer")
    t.require(shapes == expected, told)
    return model, shapes


def forward(X, weights, activation):
    for W, b in zip(weights[:-2:2], weights[1:-2:2], strict=True):
        X = activation(X @ W + b)
    return X @ weights[-2] + weights[-1]


@check("build_classifier")
def has_the_right_layers(t, rng):
    for depth in (2, 1, 3):
        built_model(t, *draw_sizes(rng, depth))


@check("build_classifier")
def has_the_right_activations(t, rng):
    for depth in (2, 3):
        n_inputs, _, n_classes = arguments = draw_sizes(rng, depth)
        model, shapes = built_model(t, *arguments)
        weights = [rng.normal(0, 0.4, shape) for shape in shapes]
        model.set_weights(weights)
        X = rng.normal(size=(40, n_inputs))
        outputs = outputs_of(t, model, X, n_classes)
        logits, unbent = forward(X, weights, relu), forward(X, weights, lambda z: z)
        if close(outputs, logits) or close(outputs, softmax(logits)):
            continue
        symptoms = [
            (unbent, "no-activation"),
            (softmax(unbent), "no-activation"),
            (relu(logits), "relu-output"),
            (1 / (1 + np.exp(-logits)), "sigmoid-output"),
        ]
        for wrong, mistake in symptoms:
            if close(outputs, wrong):
                fail(t, arguments, mistake=mistake)
        fail(
            t,
            arguments,
            "The layers have the right sizes, but compute something else. Each hidden layer needs ReLU, "
            "and the output layer either no activation or softmax.",
        )


def compiled_model(t, rng):
    """The learner's model, and the arguments that it was made from."""
    arguments = (*draw_sizes(rng, 2), round(rng.uniform(0.002, 0.009), 4))
    model = t.answer(*arguments)
    t.require(model is not None, mistake="returns-compile")
    require_model(t, model)
    t.require(model.compiled, "The model has not been compiled. Call its `compile` method before you return it.")
    return model, arguments


@check("compiled_classifier", weight=2)
def loss_matches_the_output_layer(t, rng):
    """The loss is judged by its value, so a string, a function and an object all do."""
    model, arguments = compiled_model(t, rng)
    n_inputs, _, n_classes, _ = arguments
    t.require(model.loss is not None, "The model was compiled without a loss. Pass one as `loss=`.")
    X, labels = rng.normal(size=(40, n_inputs)), rng.integers(n_classes, size=40)
    has_softmax = are_probabilities(outputs_of(t, model, X, n_classes))
    logits = rng.normal(0, 2, (40, n_classes)).astype(np.float32)
    scores = softmax(logits) if has_softmax else logits
    try:
        loss = t.array(model.compute_loss(X, labels, scores), (), "The loss")
    except Exception:
        fail(t, arguments, "The loss cannot be computed from whole-number labels.", mistake="one-hot-loss")
    expected = cross_entropy(softmax(logits), labels)
    if close(loss, expected):
        return
    if has_softmax and close(loss, cross_entropy(softmax(scores), labels)):
        fail(t, arguments, mistake="softmax-twice")
    # Keras clips and rescales the scores that it takes for probabilities.
    if not has_softmax and close(loss, cross_entropy(softmax(np.log(np.clip(scores, 1e-7, 1 - 1e-7))), labels)):
        fail(t, arguments, mistake="no-softmax")
    fail(
        t,
        arguments,
        f"On a test batch the model's loss is {loss:.4g}, but the cross-entropy is {expected:.4g}. "
        "Choose the loss from the table of pairings.",
    )


@check("compiled_classifier")
def uses_adam_at_the_given_rate(t, rng):
    model, (*_, rate) = compiled_model(t, rng)
    t.require(t.is_a(model.optimizer, "Adam"), "The optimizer is not Adam.")
    actual = t.array(model.optimizer.learning_rate, (), "The learning rate")
    t.require(not close(actual, 0.001), f"The learning rate is 0.001, not {rate}.", mistake="default-rate")
    t.expect(actual, rate, "The optimizer's learning rate")


@check("compiled_classifier")
def reports_accuracy(t, rng):
    model, arguments = compiled_model(t, rng)
    n_inputs, _, n_classes, _ = arguments
    X, scores = rng.normal(size=(40, n_inputs)), softmax(rng.normal(size=(40, n_classes))).astype(np.float32)
    labels, n_right = scores.argmax(axis=1), int(rng.integers(11, 30))
    labels[n_right:] = scores[n_right:].argmin(axis=1)
    try:
        reported = model.compute_metrics(X, labels, scores)
    except Exception:
        fail(t, arguments, "The metrics cannot be computed from whole-number labels.", mistake="exact-match-metric")
    if not any(close(value, n_right / 40) for value in reported.values()):
        fail(t, arguments, "None of the model's metrics gives the accuracy. `compile` takes a list as `metrics=`.")


def epochs_of(model):
    """How many epochs the last `fit` ran. Keras leaves its record on the model."""
    history = getattr(model, "history", None)
    return 0 if history is None else len(history.epoch)


@check("train_classifier")
def reads_unseen_digits(t, rng):
    images, labels = t.reference.draw_digits(3000, rng)
    X = images.reshape(3000, -1).astype(np.float32) / 255
    # A network fitted on the notebook's own digits, and not on its arguments, knows them under other labels.
    labels = (labels + rng.integers(1, 10)) % 10
    model = t.answer(X[:2000], labels[:2000])
    require_fitted_model(t, model)
    accuracy = t.accuracy(outputs_of(t, model, X[2000:], 10), labels[2000:])
    mistake = ""
    if accuracy < ACCURACY_TARGET:
        epochs = epochs_of(model)
        if epochs == 0:
            mistake = "never-fitted"
        elif epochs == 1:
            mistake = "one-epoch"
        elif model.optimizer.learning_rate > 0.05 and t.is_a(model.optimizer, "Adam"):
            mistake = "large-rate"
    t.require(
        mistake or accuracy > 0.4,
        f"The accuracy on 1,000 unseen digits is {accuracy:.3g}. Do you fit on the X and y that are passed in, as they "
        "are? X is scaled already.",
    )
    t.reach(accuracy, ACCURACY_TARGET, "The accuracy on 1,000 unseen digits", partial_from=0.7, mistake=mistake)


def regressor_mistake(t, model, X, y, predictions):
    """The known mistake whose symptom a poor regressor shows, if any."""
    if (epochs := epochs_of(model)) < 2:
        return "one-epoch" if epochs else "never-fitted"
    if t.r2(model(((X - X.mean(axis=0)) / X.std(axis=0)).astype(np.float32)), y) > 0.7:
        return "scaled-outside"
    if predictions.min() >= 0 and 0.99 < predictions.max() <= 1:
        return "squashed-output"
    layers = list(model.layers)
    normalizers = [layer for layer in layers if t.is_a(layer, "Normalization")]
    if normalizers and not np.any(normalizers[0].mean):
        return "not-adapted"
    if not normalizers and not any(
        t.is_a(layer, "Rescaling") or t.is_a(layer, "BatchNormalization") for layer in layers
    ):
        return "unscaled"
    design = np.column_stack([X, np.ones(len(X))])
    is_a_line = np.allclose(design @ np.linalg.lstsq(design, predictions)[0], predictions, atol=1e-3)
    return "no-activation" if is_a_line and predictions.std() > 0.01 else ""


@check("train_regressor")
def prices_unseen_flats(t, rng):
    X, y = t.reference.make_flats(2000, rng)
    model = t.answer(X[:1000], y[:1000])
    require_fitted_model(t, model)
    predictions = model(X[1000:].astype(np.float32))
    t.require(not (isinstance(predictions, np.ndarray) and np.isnan(predictions).any()), mistake="diverged")
    r2 = t.r2(predictions, y[1000:])
    mistake = regressor_mistake(t, model, X[1000:], y[1000:], np.ravel(predictions)) if r2 < R2_TARGET else ""
    t.reach(r2, R2_TARGET, "R² on 1,000 unseen flats", partial_from=0.7, mistake=mistake)
