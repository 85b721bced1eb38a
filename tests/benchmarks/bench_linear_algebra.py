"""Exact elimination against SymPy, and float spectra against SciPy, each from plain entries."""

import multiprocessing
import random
from fractions import Fraction

import numpy as np
import scipy.linalg
import sympy
from harness import Row, race, seconds

import gelfand as gf

PATIENCE = 15  # seconds after which SymPy is stopped, so that its time is a lower bound


def rationals(rows, columns, draw):
    entry = lambda: Fraction(draw.randint(-9, 9), draw.randint(1, 9))  # noqa: E731
    return np.array([[entry() for _ in range(columns)] for _ in range(rows)])


def sympy_seconds(method, rows):
    return seconds(lambda: getattr(sympy.Matrix(rows), method)(), repeat=2)


def against_sympy(task, ours, method, rows):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            peer, theirs = "", pool.apply_async(sympy_seconds, (method, rows)).get(PATIENCE)
        except multiprocessing.TimeoutError:
            peer, theirs = " (stopped)", PATIENCE
    return Row(task, f"sympy.Matrix.{method}{peer}", seconds(ours), theirs, 0.1)


def exact_rows():
    draw, V = random.Random(0), gf.Space("V", 60)
    full = rationals(60, 60, draw).tolist()
    deficient = (rationals(60, 50, draw) @ rationals(50, 60, draw)).tolist()

    def f(rows):
        return gf.linear_map(V, V, rows)

    for task, ours, method, rows in [
        ("exact rank, 60 × 60", lambda: f(full).rank, "rank", full),
        (
            "exact kernel, 60 × 60 of rank 50",
            lambda: f(deficient).kernel.dim,
            "nullspace",
            deficient,
        ),
        ("exact inverse, 60 × 60", lambda: gf.inverse(f(full)), "inv", full),
    ]:
        yield against_sympy(task, ours, method, rows)


def float_rows(n=1000):
    A = np.random.default_rng(0).normal(size=(n, n))
    S, G = A + A.T, A @ A.T / n + np.eye(n)
    V, M = gf.Euclidean("V", n), gf.Euclidean("M", n, G)
    generalized = np.linalg.solve(G, S)

    def f(entries, space=V):
        return gf.linear_map(space, space, entries)

    eigh = {d: lambda d=d: scipy.linalg.eigh(S, driver=d) for d in ("evr", "evd")}
    peers = {f"scipy.linalg.eigh ({driver})": job for driver, job in eigh.items()}
    yield race("eigh, n = 1,000", lambda: tuple(gf.eigh(f(S))), peers, 1.2)
    peers = {"scipy.linalg.eigh(A, B)": lambda: scipy.linalg.eigh(S, G)}
    yield race("eigh under a metric", lambda: tuple(gf.eigh(f(generalized, M))), peers, 1.2)
    peers = {"scipy.linalg.svd": lambda: scipy.linalg.svd(A)}
    yield race("svd, n = 1,000", lambda: tuple(gf.svd(f(A))), peers, 1.2)
    peers = {"scipy.linalg.eig": lambda: scipy.linalg.eig(A)}
    yield race("eigenspaces, n = 1,000", lambda: gf.eigenspaces(f(A)), peers, 1.2)
    peers = {"scipy.linalg.eigvals": lambda: scipy.linalg.eigvals(A)}
    yield race("eigenvalues, n = 1,000", lambda: gf.eigenvalues(f(A)), peers, 1.2)


def rows():
    yield from exact_rows()
    yield from float_rows()
