"""An interrupt, wherever it falls, leaves objects and their caches usable."""

import sys

import numpy as np
import pytest

import gelfand as gf


def questions(number):
    V = gf.Euclidean("V", 3, gram=[[2, 1, 0], [1, 2, 0], [0, 0, 1]])
    f = number * gf.linear_map(V, V, [[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    S, v = f.image, V.vector([1, 0, 0])
    return lambda: [S.dim, v in S, *gf.projection(S)(v).to_numpy(), *gf.pinv(f)(v).to_numpy()]


def interrupted(job, after):
    """How many lines of the library ran, if the job ended before that many."""
    count, previous = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal count
        if not frame.f_globals.get("__name__", "").startswith("gelfand"):
            return None
        count += event == "line"
        if count == after:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        job()
    except KeyboardInterrupt:
        return None
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize("number", [1, 0.1])
def test_the_same_answers_follow_an_interrupt(number):
    expected, state = questions(number)(), np.geterr()
    lines = interrupted(questions(number), -1)
    for after in range(1, lines, lines // 25):
        ask = questions(number)
        interrupted(ask, after)
        assert ask() == pytest.approx(expected) and np.geterr() == state
