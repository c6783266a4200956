"""What a spare process does while no job has come for it: the set-up that a template must not do.

A template that ran a TensorFlow operation would have threads, and could not fork.
"""

import select
import sys

import numpy as np

from graders.wire.channel import Channel

_IDLE_SECONDS = 0.1  # A busy worker sends a job sooner than this, and so spends nothing on rehearsing.


def rehearse(channel: Channel) -> None:
    if (keras := sys.modules.get("keras")) and not select.select([channel], [], [], _IDLE_SECONDS)[0]:
        model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(2)])
        model.compile("adam", "sparse_categorical_crossentropy")
        model.fit(np.zeros((1, 1)), np.zeros(1), verbose=0)
        keras.backend.clear_session(free_memory=False)
