"""Every result is independent of the basis in which data were recorded, and the backends agree."""

import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gelfand as gf


def squares(n, most=3):
    entries = st.lists(st.integers(-most, most), min_size=n * n, max_size=n * n)
    return entries.map(lambda flat: sympy.Matrix(n, n, flat))


def invertibles(n):
    return squares(n, 1).map(
        lambda A: (
            (A.lower_triangular(-1) + sympy.eye(n)) * (A.upper_triangular(1) + 2 * sympy.eye(n))
        )
    )


def records(A, root, P, one):
    """One map, recorded in two bases, and what identifies the two records."""
    gram, back = root.T * root, P.inv()
    V, W = gf.Euclidean("V", A.rows, gram), gf.Euclidean("W", A.rows, P.T * gram * P)
    same = gf.identify(gf.linear_map(V, W, back))
    return one * gf.linear_map(V, V, A), one * gf.linear_map(W, W, back * A * P), same


def numbers(f):
    symmetric = f + gf.adjoint(f)
    spectrum = gf.eigh(symmetric)
    return [
        float(gf.det(f)),
        *np.sort_complex(np.round([complex(z) for z in gf.eigenvalues(f)], 7)),
        *[k for found in gf.eigenspaces(f) for k in (found.multiplicity, found.space.dim)],
        *spectrum.values.to_numpy(),
        *spectrum.multiplicities,
        *gf.svd(f).values.to_numpy(),
        *gf.signature(gf.flat(f.domain) @ symmetric),
        *gf.principal_angles(f.image, gf.adjoint(f).image).to_numpy(),
    ]


def maps(f):
    square = gf.adjoint(f) @ f
    return [gf.sqrt(square), gf.pinv_sqrt(square), *gf.polar(f), *gf.eigh(square).projections]


@given(squares(3), invertibles(3), invertibles(3))
def test_floats_do_not_depend_on_the_basis(A, root, P):
    f, g, same = records(A, root, P, 1.0)
    assert_allclose(numbers(f), numbers(g), atol=1e-6, rtol=1e-6)
    for left, right in zip(maps(f), maps(g), strict=True):
        assert gf.isclose(same(left), right, 1e-5)


@settings(max_examples=6)
@given(squares(2), invertibles(2), invertibles(2))
def test_exact_results_do_not_depend_on_the_basis_and_agree_with_floats(A, root, P):
    f, g, same = records(A, root, P, 1)
    assert same(f) == g and gf.det(f) == gf.det(g) and gf.eigenvalues(f) == gf.eigenvalues(g)
    assert_allclose(numbers(f), numbers(1.0 * g), atol=1e-7)
    for left, right, rounded in zip(maps(f), maps(g), maps(1.0 * g), strict=True):
        assert same(left) == right and gf.isclose(right, rounded)


@given(squares(3), invertibles(3), invertibles(3), st.sampled_from([1, 1.0]))
def test_bases_do_not_depend_on_the_reference_basis(A, root, P, one):
    f, g, same = records(A, root, P, one)
    B = gf.Basis([one * f.domain.vector(column) for column in root.tolist()])
    C = gf.Basis([same(v) for v in B])
    assert_allclose(f.to_numpy(domain=B, codomain=B), g.to_numpy(domain=C, codomain=C), atol=1e-8)
    for ours, theirs in [(B.dual, C.dual), (gf.gram_schmidt(B), gf.gram_schmidt(C))]:
        assert gf.isclose(same(ours.vectors), theirs.vectors)
