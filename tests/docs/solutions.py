"""For each exercise of each lesson: a right answer, and then wrong ones.

Each is what a student would type, with the lesson's names in scope.
"""

SOLUTIONS = {
    "01_spaces_and_sums": [
        ["gf.pair(D.projection(1), D.projection(0))", "D.identity()", "D.projection(0)"],
        ["D.injection(0) @ D.projection(0)", "D.injection(1) @ D.projection(1)"],
        ["day.space.vector([4, -1])", "day.space.vector([1, -4])", "day.space.zero()"],
    ],
    "02_exponentials_and_duals": [
        ["6", "5"],
        ["e.dual(f.dual(psi))", "f.dual(psi)", "-e.dual(f.dual(psi))"],
        ["Accounts.dual.vector([1, 0])", "gap", "Accounts.vector([1, 0])"],
    ],
    "03_gelfand_transform": [
        ["gf.hat(x - z, W)", "gf.hat(z - x, W)"],
        ["State.dual.vector([27, -80])", "by_air", "State.dual.zero()"],
        ["9", "3"],
    ],
    "04_design_map": [
        ["first(3).kernel.basis()[0]", "first(3).domain.vector([1, 0, 0])"],
        ["2", "1", "6"],
        [
            "(State**3).vector([[50, 18], [80, 18], [50, 27]])",
            "(State**3).vector([[50, 18], [60, 20], [70, 22]])",
        ],
    ],
    "05_four_spaces": [
        ["18", "19"],
        ["fit.residual", "fit.fitted", "days.zero()"],
        ["days.vector([1] * 21)", "air"],
    ],
    "06_pseudoinverse": [
        [
            "back(y).subs(after(4)) + X.subs(after(4)).kernel.basis()[0]",
            "back(y).subs(after(4))",
            "X.subs(after(4)).kernel.basis()[0]",
        ],
        ["Y.identity() - X @ back", "X @ back"],
        ["[[1, 2], [2, 4], [3, 6]]", "[[1, 0], [0, 1], [1, 1]]", "[[1, 2], [2, 4]]"],
    ],
    "07_gauss_markov": [
        [
            "estimators.vector([0.2, 0.3, 0.5])",
            "estimators.vector([1, 1, 1]) / 3",
            "estimators.vector([1, 2, 3])",
        ],
        ["estimators.vector([0.5, 0.25, 0.25])", "estimators.vector([1, 2, 2]) / 5"],
        ["gf.inverse(gf.sqrt(Sigma))", "gf.inverse(Sigma)"],
    ],
    "08_anova": [
        ["44", "60"],
        [
            "'unemployment ~ decade + season'",
            "'unemployment ~ season'",
            "'unemployment ~ decade'",
            "'unemployment ~ decade:season'",
        ],
        ["P - P0", "P"],
    ],
    "09_covariance": [
        [
            "variables.vector([1, -1, 0, 0])(C(variables.vector([1, -1, 0, 0])))",
            "growth.gdp.var() - growth.consumption.var()",
        ],
        [
            "gf.span(C(variables.vector([1, 0, 0, 0]))).annihilator.basis()[0]",
            "variables.vector([0, 0, 0, 1])",
        ],
        ["4", "1"],
    ],
    "10_sources_and_autoregression": [
        ["[[0.6, -0.8], [0.8, 0.6]]", "[[1, -1], [1, 1]]", "[[0, 1], [1, 0]]"],
        ["290", "299"],
        ["model.intercept / (1 - model.coefficients.sum())", "model.intercept"],
    ],
}
