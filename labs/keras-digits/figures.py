"""Draws the lesson's pictures from the notebook's own functions. Run it by hand: `python figures.py`."""

import ast
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import keras
import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

HERE = Path(__file__).parent
INDIGO, ORANGE, GREY = "#4f46e5", "#e8590c", "#9ca3af"


def load_lesson():
    """The notebook's imports, functions and strokes, without the cells that try them out."""
    nodes = [
        node
        for node in ast.parse((HERE / "notebook.py").read_text()).body
        if isinstance(node, ast.Import | ast.FunctionDef) or ast.unparse(node).startswith("STROKES =")
    ]
    names = {}
    exec(compile(ast.Module(nodes, []), "notebook.py", "exec"), names)
    return SimpleNamespace(**names)


def subplots(*grid, **options):
    return plt.subplots(*grid, figsize=(7, 3.2), dpi=130, layout="constrained", facecolor="white", **options)


def save(figure, name):
    """A small palette keeps the file small."""
    path = HERE / "figures" / f"{name}.png"
    figure.savefig(path)
    Image.open(path).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def digits(lesson):
    images, labels = lesson.draw_digits(200, np.random.default_rng(0))
    figure, axes = subplots(3, 10)
    figure.set_figheight(2.5)
    for digit, column in enumerate(axes.T):
        column[0].set_title(digit, color=INDIGO, fontweight="bold")
        for ax, image in zip(column, images[labels == digit], strict=False):
            ax.imshow(image, cmap="gray_r", vmin=0, vmax=255)
            ax.axis("off")
    save(figure, "digits")


def softmax():
    logits = np.array([-1.5, -2.6, 0.4, 3.6, -2.0, 1.5, -1.0, -0.4, 2.3, 0.7])
    probabilities = np.exp(logits) / np.exp(logits).sum()
    figure, (left, right) = subplots(1, 2)
    for ax, values, title in [(left, logits, "Logits: any numbers"), (right, probabilities, "Softmax: they sum to 1")]:
        ax.bar(range(10), values, color=np.where(logits == logits.max(), ORANGE, INDIGO))
        ax.set(title=title, xticks=range(10), xlabel="Digit")
    left.axhline(0, color="black", linewidth=0.8)
    right.set_ylim(0, 1)
    right.text(3, probabilities[3] + 0.03, f"label 3,\nconfidence {probabilities[3]:.2f}", ha="center", color=ORANGE)
    save(figure, "softmax")


def network(lesson):
    figure, ax = subplots()
    images, _ = lesson.draw_digits(1, np.random.default_rng(7))
    ax.imshow(images[0], cmap="gray_r", extent=(-4.2, -1.8, -1.2, 1.2))
    ax.annotate("", (-0.4, 0), (-1.6, 0), arrowprops={"arrowstyle": "->"})
    ax.text(-3, -2.7, "Image\n16 × 16", ha="center", va="top")
    layers = [
        (0, 12, GREY, "Input\n256 numbers"),
        (3, 8, INDIGO, "Hidden\n64 units, ReLU"),
        (6, 6, INDIGO, "Hidden\n32 units, ReLU"),
        (9, 10, ORANGE, "Output\n10 logits"),
    ]
    columns = [[(x, 0.42 * ((count - 1) / 2 - row)) for row in range(count)] for x, count, _, _ in layers]
    for before, after in pairwise(columns):
        for start in before:
            for end in after:
                ax.plot(*zip(start, end, strict=True), color="#d1d5db", linewidth=0.4, zorder=1)
    for column, (x, _, colour, label) in zip(columns, layers, strict=True):
        ax.scatter(*zip(*column, strict=True), s=75, color=colour, zorder=2)
        ax.text(x, -2.7, label, ha="center", va="top")
    for digit, (x, y) in enumerate(columns[-1]):
        ax.text(x + 0.35, y, digit, va="center", fontsize=9)
    ax.text(4.5, 2.45, "Only some inputs and hidden units are drawn", ha="center", fontsize=8, color="#6b7280")
    ax.set(xlim=(-4.4, 10), ylim=(-3.7, 2.8))
    ax.axis("off")
    save(figure, "network")


def training(lesson):
    keras.utils.set_random_seed(0)
    images, labels = lesson.draw_digits(2000, np.random.default_rng(1))
    model = lesson.compiled_classifier(256, [64, 32], 10, 0.003)
    X = lesson.prepare_images(images)
    history = model.fit(X, labels, epochs=40, batch_size=64, validation_split=0.2, verbose=0).history
    figure, axes = subplots(1, 2)
    for ax, name in zip(axes, ["loss", "accuracy"], strict=True):
        ax.plot(range(1, 41), history[name], color=INDIGO, label="Training rows")
        ax.plot(range(1, 41), history[f"val_{name}"], color=ORANGE, label="Validation rows")
        ax.set(title=name.capitalize(), xlabel="Epoch")
    axes[0].legend(frameon=False)
    save(figure, "training")


def flats(lesson):
    X, prices = lesson.make_flats(400, np.random.default_rng(3))
    figure, axes = subplots(1, 3, sharey=True)
    names = ["Area (m²)", "Year of building", "Distance (km)"]
    for ax, column, name, colour in zip(axes, X.T, names, [INDIGO, ORANGE, INDIGO], strict=True):
        ax.scatter(column, prices, s=7, color=colour, alpha=0.6, linewidths=0)
        ax.set_xlabel(name)
    axes[0].set_ylabel("Price (hundreds of thousands)")
    save(figure, "flats")


if __name__ == "__main__":
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 11})
    lesson = load_lesson()
    softmax()
    for draw in (digits, network, training, flats):
        draw(lesson)
