"""Loops, functional models, softmax in the model, and other training settings."""

import math

import numpy as np
from tensorflow import keras
from tensorflow.keras import layers


def prepare_images(images):
    return np.array([[pixel / 255 for row in image for pixel in row] for image in images], dtype="float32")


def read_logits(logits):
    labels, confidences = [], []
    for row in logits.tolist():
        labels.append(row.index(max(row)))
        confidences.append(1 / sum(math.exp(logit - max(row)) for logit in row))
    return labels, confidences


def build_classifier(n_inputs, hidden_sizes, n_classes):
    inputs = flow = keras.Input((n_inputs,))
    for units in hidden_sizes:
        flow = layers.ReLU()(layers.Dense(units)(flow))
    return keras.Model(inputs, layers.Dense(n_classes, activation="softmax")(flow))


def compiled_classifier(n_inputs, hidden_sizes, n_classes, learning_rate):
    model = build_classifier(n_inputs, hidden_sizes, n_classes)
    model.compile(
        keras.optimizers.Adam(learning_rate),
        "sparse_categorical_crossentropy",
        metrics=[keras.metrics.SparseCategoricalAccuracy(name="right")],
    )
    return model


def train_classifier(X, y):
    model = compiled_classifier(256, [128], 10, 0.005)
    model.fit(X, y, epochs=12, batch_size=50, validation_split=0.1, verbose=2)
    return model


def train_regressor(X, y):
    inputs = keras.Input((3,))
    scaled = layers.Normalization(mean=X.mean(axis=0), variance=X.var(axis=0))(inputs)
    model = keras.Model(inputs, layers.Dense(1)(layers.Dense(64, activation="relu")(scaled)))
    model.compile(keras.optimizers.SGD(0.02, momentum=0.9), keras.losses.Huber())
    model.fit(X, y.reshape(-1, 1), epochs=25, batch_size=50, verbose=0)
    return model
