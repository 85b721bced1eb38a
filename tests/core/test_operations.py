"""Operations are objects with stable ids, and primitives leave no interpretation out."""

import importlib
import inspect
import pickle
import pkgutil
import pydoc

import pytest

import gelfand as gf
from gelfand.core.operations import OPERATIONS, operation
from gelfand.terms.nodes import Primitive

# Certificates store these. One may be added, but none renamed or removed.
IDS = """
DirectSum Eq Euclidean Functions Hom Le Lt Metrized Polynomials Power Scalars Space Tensor
absolute across add adjoint affine all_of annihilator apply as_map bottom centring columns component
compose constant_on copair cotuple_of curry design design_transform det diagonal dim divide
dual_map enter_metric entry entrywise expectation first_isomorphism flat flip gelfand_transform
hat idempotent identity image implication included inclusion induced injection injective inner
intersection inverse invertible isomorphism kernel least_squares_inverse leave_metric lies_in
lift low_rank maps_vanishing_on member metric_across named negate norm oblique_projection pair
partial_derivative particular perp pinv pinv_sqrt positive_definite positive_semidefinite
postcompose power power_functor precision precompose preimage projection quotient quotient_map
random_covariance rank rearrangement repeat restrict root sample_covariance sample_mean scale
self_adjoint sequence_of sharp span_of sqrt subspace_sum subtract sum_element surjective symbol
tensor tensor_element then trace tuple_of uncurry weighting whole with_intercept zero
"""


@pytest.fixture(autouse=True, scope="module")
def _every_module():
    for module in pkgutil.walk_packages(gf.__path__, "gelfand."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def test_the_ids_are_pinned():
    assert sorted(OPERATIONS) == sorted(IDS.split())


def test_an_id_cannot_be_used_twice():
    with pytest.raises(ValueError, match="'trace' is taken"):
        operation("trace")(lambda f: f)
    assert OPERATIONS["trace"] is gf.trace


def test_python_names_mean_nothing(monkeypatch):
    V, W = gf.Space("V"), gf.Space("W")
    f, x, psi = gf.Hom(V, W).symbol("f"), V.symbol("x"), W.dual.symbol("ψ")

    def behaviour():
        verdict = gf.prove(gf.Eq(f.dual(psi)(x), psi(f(x))))
        stored = verdict.certificate.to_json()
        drawn = gf.diagrams.strings(f.dual).to_svg()
        return stored, *map(repr, (verdict, gf.check(stored), gf.derivative(f.dual(psi), f))), drawn

    before = behaviour()
    for k, made in enumerate(OPERATIONS.values()):
        for named in (made, made.function)[: 1 + inspect.isfunction(made.function)]:
            monkeypatch.setattr(named, "__name__", f"renamed{k}")
    assert behaviour() == before


def test_an_operation_passes_for_a_function():
    assert pickle.loads(pickle.dumps(gf.adjoint)) is gf.adjoint
    assert list(inspect.signature(gf.inner).parameters) == ["u", "v", "metric"]
    assert "f† = ♯ ∘ f* ∘ ♭" in pydoc.render_doc(gf.adjoint)


def test_each_primitive_supplies_every_interpretation():
    def leaves(cls):
        return [leaf for sub in cls.__subclasses__() for leaf in leaves(sub)] or [cls]

    needed = [n for n, m in vars(Primitive).items() if getattr(m, "__isabstractmethod__", False)]
    found = leaves(Primitive)
    assert needed and len({cls.id for cls in found}) == len(found) >= 6
    assert not [(c, n) for c in found for n in needed if getattr(c, n) is getattr(Primitive, n)]
