"""Certificates round-trip, stay readable, and verify nothing false when they are damaged."""

import ast
import json
import random
from pathlib import Path

import pytest
import sympy
from proof import claims

import gelfand as gf
from gelfand.proof import kernel
from gelfand.proof.statements import certificates

STORED = sorted((Path(__file__).parent / "certificates").glob("*.json"))
V = gf.Euclidean("V")
f = gf.Hom(V, V).symbol("f")


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_certificate_of_version_1(path):
    assert gf.check(path.read_text("utf-8")) == claims.exercises.TRUE[path.stem]


def test_stored_certificates_use_every_rule():
    text = "".join(path.read_text("utf-8") for path in STORED)
    assert not [rule for rule in [*kernel.checker.RULES, "cases"] if f'"{rule}"' not in text]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged(text, pick):
    content = json.loads(text)
    everywhere = list(places(content[pick.choice(["statement", "proof"])]))
    for _ in range(pick.choice([1, 1, 2])):
        (home, key), (other, k) = pick.choice(everywhere), pick.choice(everywhere)
        odd = [None, -1, 10**30, 1.5, True, "", "__import__('os')", [], {}, "pinv", "Le", "inverse"]
        near = [home[key] + 1, home[key] - 1, 0] if type(home[key]) is int else []
        home[key] = json.loads(json.dumps(pick.choice([pick.choice(odd), other[k], *near])))
    return json.dumps(content)


def tamper(seeds):
    """How many damaged certificates were refused. What is accepted has to be true."""
    texts, refused = [path.read_text("utf-8") for path in STORED], 0
    originals = [gf.check(text) for text in texts]
    for seed in seeds:
        try:
            statement = gf.check(damaged(texts[seed % len(texts)], random.Random(seed)))
        except gf.InvalidData:
            refused += 1
        else:
            if statement != originals[seed % len(texts)]:
                claims.on_instances(statement, seed)
    return refused


def test_damaged_certificates():
    assert tamper(range(300)) > 200


def test_a_proof_does_not_fit_the_claim_without_its_hypothesis():
    content = json.loads(gf.prove(gf.surjective(f), [gf.injective(f)]).certificate.to_json())
    other = json.loads(gf.prove(gf.Eq(f, f), [gf.self_adjoint(f)]).certificate.to_json())
    with pytest.raises(gf.InvalidData):
        gf.check(json.dumps({**content, "proof": other["proof"]}))
    text = json.dumps(content).replace('"injective"', '"self_adjoint"')
    with pytest.raises(gf.InvalidData):
        gf.check(text)


def with_nodes(*nodes):
    return json.dumps(
        {"format": "gelfand certificate", "version": 1, "statement": nodes, "proof": {}}
    )


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        b"\xff",
        "[" * 100_000,
        "9" * 100_000,
        '{"format": "gelfand certificate", "version": 2}',
        " " * (certificates.MAX_BYTES + 1),
        with_nodes(["value", "1"], ["call", "eval", 0]),
        with_nodes(["number", ["sympify", "1"]]),
        with_nodes(["number", ["Pow", 9, ["Pow", 9, 9]]]),
        with_nodes(
            ["number", 9], ["number", 9000], ["call", "power", 0, 1], ["call", "power", 2, 1]
        ),
    ],
    ids=lambda text: repr(text)[-30:],
)
def test_what_is_no_certificate(text):
    with pytest.raises(gf.InvalidData):
        gf.check(text)


def test_names_stay_text():
    name = "__import__('os').getcwd()"
    x, c = gf.Space(name).symbol(name), sympy.Symbol(name, positive=True)
    statement = gf.Eq(c * x + x, (c + 1) * x)
    assert gf.check(gf.prove(statement).certificate.to_json()) == statement


def test_subclassed_spaces_floats_and_named_data_round_trip():
    class Dose(gf.Space):
        pass

    space = Dose(dim=2)
    g, x = gf.Hom(space, space).symbol("g"), space.vector([0.1, 2]).named("x")
    verdict = gf.prove(gf.Eq(g(g(x)), g(x)), [gf.Eq(g @ g, g)])
    assert str(gf.check(verdict.certificate.to_json())) == "if g ∘ g = g, then g(g(x)) = g(x)"


def test_the_checker_imports_nothing_of_the_search():
    for path in Path(kernel.__file__).parent.glob("*.py"):
        imports = [
            n for n in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(n, ast.ImportFrom)
        ]
        names = {part for n in imports for a in n.names for part in (*n.module.split("."), a.name)}
        assert not names & {"search", "refute", "lstsq", "rounding", "twins"}
