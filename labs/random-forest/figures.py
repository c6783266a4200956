"""Draws the lesson's pictures. Run it by hand: python labs/random-forest/figures.py"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from PIL import Image
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

INDIGO, ORANGE, GREY, PALE_INDIGO, PALE_ORANGE = "#4f46e5", "#e8590c", "#6b7280", "#d3d1f9", "#fbd9c4"
STYLE = {
    "figure.figsize": (7, 3.2),
    "figure.dpi": 130,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
}


def tree_and_forest():
    X, y = make_moons(200, noise=0.35, random_state=3)
    unseen = make_moons(5000, noise=0.35, random_state=4)
    across, up = np.meshgrid(np.linspace(-1.8, 2.8, 300), np.linspace(-1.4, 1.9, 300))
    shades = LinearSegmentedColormap.from_list("votes", [PALE_INDIGO, "white", PALE_ORANGE])
    models = {
        "One tree": DecisionTreeClassifier(random_state=0),
        "300 trees": RandomForestClassifier(300, random_state=0),
    }
    figure, axes = plt.subplots(1, 2)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        share = model.fit(X, y).predict_proba(np.c_[across.ravel(), up.ravel()])[:, 1].reshape(up.shape)
        ax.contourf(across, up, share, levels=np.linspace(-0.01, 1.01, 9), cmap=shades)
        ax.contour(across, up, share, levels=[0.5], colors=GREY, linewidths=0.7)
        for label, (colour, marker) in enumerate([(INDIGO, "o"), (ORANGE, "^")]):
            ax.scatter(*X[y == label].T, s=13, color=colour, marker=marker, linewidths=0)
        ax.set(title=f"{name}: {model.score(*unseen):.0%} right on new points", xticks=[], yticks=[])
        ax.set(xlim=(-1.8, 2.8), ylim=(-1.4, 1.9))
    figure.supxlabel("Generated points. The paler the shade, the closer the vote.", color=GREY, size=9)
    return figure


def averaging():
    figure, ax = plt.subplots()
    trees = np.arange(1, 51)
    for rho, name, colour in [(1, "copies", GREY), (0.6, "much alike", ORANGE), (0.2, "less alike", INDIGO)]:
        ax.plot(trees, rho + (1 - rho) / trees, color=colour, linewidth=2)
        ax.axhline(rho, color=colour, linewidth=0.8, linestyle=":")
        ax.text(50, rho + 0.05, rf"{name}: $\rho = {rho}$", color=colour, ha="right")
    ax.set(xlabel="Number of trees, $B$", ylabel="Variance (one tree = 1)", xlim=(0, 50), ylim=(0, 1.15))
    return figure


def bootstrap():
    rng = np.random.default_rng(5)
    names = np.array(list("ABCDEFGH"))
    samples = {"The table": names} | {f"Tree {n}": np.sort(rng.choice(names, 8)) for n in (1, 2, 3)}
    figure, ax = plt.subplots()
    for line, (title, rows) in enumerate(samples.items()):
        height = -line - 0.4 * (line > 0)
        ax.text(-0.7, height, title, ha="right", va="center", size=11)
        for place, row in enumerate(rows):
            colour = ORANGE if row in rows[:place] else INDIGO
            ax.add_patch(plt.Rectangle((place - 0.43, height - 0.38), 0.86, 0.76, color=colour))
            ax.text(place, height, row, color="white", ha="center", va="center", size=13, weight="bold")
        ax.text(8, height, "  ".join(np.setdiff1d(names, rows)), color=GREY, va="center", size=13)
    ax.text(8, -0.7, "Out of bag", color=GREY, va="center")
    ax.text(3.5, -4.2, "Each letter is a row. Orange marks a repeat.", color=GREY, ha="center", va="center", size=9)
    ax.set(xlim=(-2.3, 10), ylim=(-4.4, 0.6))
    ax.axis("off")
    return figure


def first_splits():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 9))
    y = X @ [2, 1.1, 1, 0.9, 0.7, 0.6, 0.4, 0, 0] + rng.normal(size=500) > 0
    figure, axes = plt.subplots(1, 2, sharey=True)
    kinds = [("Bagging: all 9 features per split", 9, ORANGE), ("Forest: 3 of 9 features per split", 3, INDIGO)]
    for ax, (title, k, colour) in zip(axes, kinds, strict=True):
        forest = RandomForestClassifier(200, max_features=k, random_state=0).fit(X, y)
        counts = np.bincount([tree.tree_.feature[0] for tree in forest.estimators_], minlength=9)
        ax.bar_label(ax.bar(range(9), counts, color=colour), size=8, color=GREY)
        ax.set(title=title, xticks=range(9), xlabel="Feature in the first split", ylim=(0, 220))
    axes[0].set_ylabel("Trees, out of 200")
    return figure


if __name__ == "__main__":
    plt.rcParams.update(STYLE)
    for draw in (tree_and_forest, averaging, bootstrap, first_splits):
        path = Path(__file__).parent / "figures" / f"{draw.__name__.replace('_', '-')}.png"
        draw().savefig(path)
        Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
