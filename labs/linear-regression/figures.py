"""Draws the lesson's pictures. Run it by hand: `python labs/linear-regression/figures.py`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

INDIGO, ORANGE, GREY = "#4f46e5", "#e8590c", "#6b7280"
X, Y = np.array([1.0, 2.0, 3.0]), np.array([5.0, 6.0, 10.0])
GUESS, BEST = (2.0, 1.0), (2.5, 2.0)


def errors(w, b):
    return np.multiply.outer(w, X) + np.expand_dims(b, -1) - Y


def cost(w, b):
    return np.mean(errors(w, b) ** 2, axis=-1) / 2


def gradient(w, b):
    return np.array([np.mean(errors(w, b) * X), np.mean(errors(w, b))])


def descent(alpha, steps):
    path = [np.array(GUESS)]
    for _ in range(steps):
        path.append(path[-1] - alpha * gradient(*path[-1]))
    return np.transpose(path)


def panels(count, **options):
    return plt.subplots(1, count, figsize=(7, 3.2), layout="constrained", **options)


def lines():
    figure, axes = panels(2, sharey=True)
    span = np.array([0, 3.7])
    for ax, name, (w, b) in zip(axes, ("A guess", "The best line"), (GUESS, BEST), strict=True):
        ax.plot(span, w * span + b, color=ORANGE, linewidth=2, label="Prediction")
        ax.vlines(X, Y, w * X + b, color=GREY, linestyles=":", label="Error")
        ax.scatter(X, Y, color=INDIGO, zorder=3, label="Ride")
        for x, y, error in zip(X, Y, errors(w, b), strict=True):
            text = f"{error:+g}".replace("-", "−")
            side = {"x": x - 0.07, "ha": "right"} if error < 0 else {"x": x + 0.09, "ha": "left"}
            ax.text(y=y + (error / 4 if error <= -1 or error > 0 else 0), s=text, color=GREY, va="center", **side)
        ax.set(title=f"{name}: w = {w:g}, b = {b:g}", xlabel="Distance (km)", xlim=span, ylim=(0, 12))
        ax.set_xticks(range(4))
    axes[0].set_ylabel("Fare (euros)")
    axes[1].legend(frameon=False, loc="lower right")
    return figure


def bowl():
    figure, (side, top) = panels(2)
    weights, near = np.linspace(1.5, 4.3, 100), np.array([-0.45, 0.42])
    side.plot(weights, cost(weights, GUESS[1]), color=INDIGO, linewidth=2)
    side.plot(GUESS[0] + near, cost(*GUESS) + gradient(*GUESS)[0] * near, color=ORANGE, linewidth=2)
    side.scatter(GUESS[0], cost(*GUESS), color=ORANGE, zorder=3)
    side.text(2.12, 2.4, "At the guess, the\nslope is −4.333", color=ORANGE)
    side.set(title="From the side, at b = 1", xlabel="w", ylabel="Cost J", ylim=(0, 5))

    w, b = np.meshgrid(np.linspace(1.6, 3.3, 200), np.linspace(0.6, 3.1, 200))
    top.contour(w, b, cost(w, b), [0.27, 0.35, 0.687, 1.3, 2.333], colors=INDIGO, linewidths=0.8, alpha=0.55)
    path = descent(0.1, 1000)
    top.plot(*path, color=ORANGE, linewidth=1.5)
    top.scatter(*path[:, :3], color=ORANGE, s=18, zorder=3)
    top.scatter(*BEST, color=INDIGO, marker="*", s=130, zorder=4)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    top.text(1.95, 1, "Guess", color=ORANGE, ha="right", va="center", bbox=backing)
    top.text(2.56, 2.1, "Best line", color=INDIGO, bbox=backing)
    top.set(title="From above", xlabel="w", ylabel="b")
    return figure


def rates():
    figure, axes = panels(3, sharey=True)
    for ax, name, alpha in zip(axes, ("Too small", "About right", "Too large"), (0.005, 0.1, 0.37), strict=True):
        ax.plot(cost(*descent(alpha, 15)), "o-", color=INDIGO if alpha == 0.1 else ORANGE, markersize=3.5)
        ax.axhline(cost(*BEST), color=GREY, linestyle=":", linewidth=1)
        ax.set(title=f"{name}: α = {alpha}", xlabel="Step", ylim=(0, 4.5))
    axes[0].set_ylabel("Cost J")
    axes[2].text(15, 0.35, "Lowest possible cost", color=GREY, ha="right", fontsize=9)
    return figure


if __name__ == "__main__":
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "axes.titlesize": 11})
    for draw in (lines, bowl, rates):
        file = Path(__file__).parent / "figures" / f"{draw.__name__}.png"
        draw().savefig(file, dpi=130, facecolor="white")
        # A palette makes the file much smaller, and every notebook embeds it.
        Image.open(file).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file, optimize=True)
