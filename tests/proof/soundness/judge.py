"""The examination of one claim: what the library says of it, against what the oracle finds."""

from contextlib import suppress

import numpy as np
import sympy
from proof.soundness import assumptions, reals
from proof.soundness.instances import Sampler, allows, readings, sizes, unknowns
from proof.soundness.library import Builder
from proof.soundness.oracle import Instance
from proof.soundness.spaces import TWO, Dual, Hom, Power, R, Sum, Tensor, U, V, W, m, n
from proof.soundness.syntax import parameters

import gelfand as gf

ATTEMPTS = 16  # at an instance, for each proof and each reading of its floats


class Examination:
    """Puts a claim to the library. A `GelfandError` ends a question, and is no fault."""

    def __init__(self, claim, pick):
        self.claim, self.pick, self.build = claim, pick, Builder(claim)
        self.status, self.confirmed, self.faults = None, 0, []

    def run(self):
        try:
            statement = self.build.statement()
            unwitnessed = self.equality()  # first, since a slow verdict may use up the time
            verdict = gf.prove(statement)
        except gf.GelfandError:
            self.status = "refused"
            return
        sound = self.verdict(verdict)
        self.status = verdict.status
        if unwitnessed and verdict.status != "refuted":
            self.fault("== is False, but the sides agree everywhere", unwitnessed)
        if verdict.status == "proved" and sound:
            self.substitute_spaces(statement)
        if verdict.status != "unknown" and sound:
            self.substitute_a_value(statement)

    def fault(self, kind, detail):
        self.faults.append((kind, str(detail)))

    def verdict(self, verdict, fixed=None, when=""):
        """Whether a verdict on the claim, with some values fixed, stands."""
        before = len(self.faults)
        listed = assumptions.read(self.claim, gf.conditions(verdict), verdict.assumptions)
        if verdict.status == "proved":
            if at := self.contradiction(listed, fixed):
                self.fault(f"proved{when}, but false", at)
            self.certificate(verdict)
        elif verdict.status == "refuted":
            values = self.values(verdict.counterexample) | (fixed or {})
            for reading in readings(self.claim):
                if flaw := self.flaw(values, reading, listed):
                    self.fault(f"refuted{when}, but {flaw}", Instance(values, reading))
                    break
        return len(self.faults) == before

    def contradiction(self, listed, fixed=None):
        """An instance of the hypotheses and the listed assumptions at which the claim fails."""
        sampler = Sampler(self.claim, self.pick, fixed)
        for reading in readings(self.claim):
            for at in sampler.instances(reading, ATTEMPTS):
                if assumptions.hold(listed, at):
                    if not at.truth(self.claim.conclusion):
                        return at
                    self.confirmed += 1
        return None

    def flaw(self, values, reading, listed):
        """What is wrong with a counterexample. What it leaves open may take any value."""
        if any(not allows(p, values[p.name]) for p in self.parameters if p.name in values):
            return "a symbol has a value that it was declared not to have"
        flaw = "a hypothesis fails there, or a term is undefined"
        for at in Sampler(self.claim, self.pick, values).instances(reading, 100):
            if not assumptions.hold(listed, at):
                flaw = "a listed assumption fails there"
            elif at.truth(self.claim.conclusion):
                flaw = "the claim holds there"
            else:
                return None
        return flaw

    @property
    def parameters(self):
        return parameters(*self.claim.statements)

    def values(self, counterexample):
        """A counterexample, in the oracle's numbers."""
        values, symbols = {}, unknowns(*self.claim.statements)
        for key, value in counterexample.items():
            value = value.to_sympy() if isinstance(value, gf.Vector) else sympy.sympify(value)
            name = str(key).split()[0]
            if isinstance(key, sympy.Symbol):
                values[name] = reals.evaluate(value, {})
                continue
            value = value if value.is_Matrix else sympy.Matrix([value])
            shape = value.shape if symbols[name].type.name == "Hom" else (len(value), 1)
            values[name] = np.array([reals.evaluate(x, {}) for x in value], object).reshape(shape)
        return values

    def certificate(self, verdict):
        with suppress(gf.GelfandError):  # the format lacks some functions
            text = verdict.certificate.to_json()
            try:
                gf.check(text)
            except gf.GelfandError as error:
                self.fault("a fresh certificate is rejected", error)

    def equality(self):
        """Judges a True from `==`. Of a False, returns the reading in which nothing shows it."""
        if self.claim.given or self.claim.conclusion.op not in ("Eq", "same"):
            return None
        try:
            answer = self.build.equality()
            holds = bool(answer)
        except gf.GelfandError:
            return None
        if holds:
            # Of float data, `==` says that they are the same floats, as Python's does.
            if len(readings(self.claim)) > 1 and not unknowns(*self.claim.statements):
                return None
            if at := self.contradiction(assumptions.read(self.claim, gf.conditions(answer))):
                self.fault("== is True, but the sides differ", at)
            return None
        sampler = Sampler(self.claim, self.pick)
        for reading in readings(self.claim):
            if all(at.truth(self.claim.conclusion) for at in sampler.instances(reading, 200)):
                return f"floats {reading.__name__}"
        return None

    def substitute_spaces(self, statement):
        """What was proved stays true when spaces or exponents become equal, compound or ℝ."""
        present = sizes(self.claim)
        if not present:
            return
        old = n if {n, m} <= set(present) else self.pick.choice(present)
        exponent = old in (n, m)
        peers = [S for S in present if old != S and (S in (n, m)) == exponent]
        A, B = self.pick.choices([S for S in (U, V, W) if old != S], k=2)
        others = (
            [TWO] if exponent else [R, R, Dual(A), Tensor(A, B), Sum(A, B), Hom(A, B), Power(A, n)]
        )
        new = self.pick.choice(peers if peers and self.pick.random() < 0.6 else others)
        with suppress(gf.GelfandError):
            verdict = gf.prove(statement.subs({self.build.space(old): self.build.space(new)}))
            if verdict.status == "refuted":
                self.fault("proved, but refuted after subs", f"{old} := {new}")
            elif verdict.status == "proved":
                self.certificate(verdict)

    def substitute_a_value(self, statement):
        """At a special value, a generic result is computed again or refused."""
        choices = [(p, k) for p in self.parameters for k in (0, 1, -1) if allows(p, k)]
        if choices:
            parameter, k = self.pick.choice(choices)
            with suppress(gf.GelfandError):
                verdict = gf.prove(statement.subs({parameter: k}))
                self.verdict(verdict, {parameter.name: k}, " after subs")
