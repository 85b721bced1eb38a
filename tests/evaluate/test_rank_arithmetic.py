import gelfand as gf


def test_arithmetic_on_a_rank_survives_substitution():
    V = gf.Space("V")
    f = gf.Hom(V, V).symbol("f")
    values = {f: [[1, 2, 3], [2, 4, 6], [0, 0, 1]]}
    assert (V.dim * f.rank).subs(values) == 6
    assert (-f.rank).subs(values) == -2
    assert (f.rank / f.kernel.dim).subs(values) == 2
