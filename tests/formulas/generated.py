"""Random formulas in R's notation, from a grammar of every operator and function of the manual.

A word in angle brackets is replaced by one of its spellings. The first of them ends the recursion.
"""

import re

import numpy as np
import pandas as pd

GRAMMAR = {
    "formula": "y ~ <terms> ; y ~ <variable> ; y ~ <variable> ; y ~ <variable> ; "
    "y ~ 0 + <variable> ; y ~ <variable> * <name> ; y ~ <variable>:<name> ; y ~ <terms> ; "
    "y ~ <terms> + <terms> ; <response> ~ <terms> ; y ~ <terms> + offset(<number>) ; "
    "<response> ~ . <sign> <terms> ; y ~ <terms> <sign> offset(z)",
    "response": "log(y) ; y / x ; cbind(y, log(y)) ; I(y > 5) ; (y + x) ; y^2 ; -y ; scale(y) ; "
    "cbind(y, a = y * z) ; y - m ; sqrt(cbind(y, y * x)) ; y %% 2",
    "terms": "<name> ; <name> ; <terms> + <terms> ; <terms> + <terms> ; <terms> - <terms> ; "
    "<terms> * <terms> ; <terms>:<terms> ; <terms> / <terms> ; <terms> %in% <terms> ; "
    "(<terms>) ; (<terms> + <terms>) ; (<terms> + <terms>)^<power> ; <terms> <sign> <constant> ; "
    "(<terms> <sign> <constant>) ; (<constant> + <terms>) ; -<terms> ; <variable> ; "
    "(<terms> + <terms> + <terms>)^2 ; <terms> - (<terms> <sign> <constant>) ; "
    "<name> ; <name> ; <name> ; <name> ; <name> ; <name> ; <name> ; <name> ; <name> ; <name>",
    "name": "x ; z ; g ; h ; b ; k",
    "sign": "+ ; - ; + - ; - -",
    "constant": "0 ; 1",
    "power": "2 ; 3 ; 1",
    "variable": "<name> ; I(<number>) ; I(<number>) ; <call> ; <call> ; <factor> ; <factor> ; "
    "<coded> ; <block> ; <block> ; <spline> ; I(<truth>) ; (<number> > <scalar>) ; "
    "(<truth> & <truth>) ; ifelse(<truth>, <truth>, <truth>)",
    "column": "x ; z ; k ; m ; d",
    "number": "<column> ; <column> ; <column> ; <call> ; <call> ; <number> <operator> <number> ; "
    "<number> <operator> <scalar> ; <scalar> <operator> <number> ; -<number> ; +<number> ; "
    "(<number> <operator> <number>) ; <number>^<small> ; 2^-<column> ; <number> * (<truth>) ; "
    "<number> * <several> ; b",
    "operator": "+ ; - ; * ; / ; + ; - ; * ; / ; %% ; %/%",
    "small": "2 ; 3 ; 1 ; -1 ; 0.5 ; 2L",
    "scalar": "2 ; 3 ; 0.5 ; -1 ; 1e1 ; .25 ; pi ; TRUE ; 4L ; <summary> ; <summary>",
    "summary": "mean(x) ; <statistic>(<whole>) ; <statistic>(m, na.rm = TRUE) ; "
    "<statistic>(<whole>, <scalar>) ; <statistic>(<whole>, <whole>) ; quantile(<whole>, 0.3) ; "
    "<statistic>(cbind(x, z)) ; <statistic>(<several>) ; <statistic>(c(x, z, 0)) ; "
    "<statistic>(cbind(x, m), na.rm = TRUE) ; <statistic>(b) ; quantile(x, probs = 1 / 3)",
    "statistic": "mean ; median ; sd ; var ; min ; max ; sum",
    "whole": "x ; z ; k ; d ; x * z ; log(x)",
    "several": "c(2, 4) ; c(6, 3) ; 3:5 ; 5:3 ; c(4) ; -1:4 ; c(5, 2, 3.5) ; c(2:3, 6) ; "
    "c(4, 8) / 2 ; (2:4) + 0.5 ; - 1:3 ; 2^1:2 ; 1:2^2 ; quantile(x, c(0.7, 0.2))",
    "call": "log(x) ; <bounded>(<number>) ; <bounded>(<number>) ; <positive>(abs(<number>) + 1) ; "
    "<inverse>(z / 9) ; <growing>(z / 2) ; log(x, <base>) ; log(x, base = <base>) ; log(k, x) ; "
    "floor(log(10^k, 10)) ; ceiling(log(2^(k + 24), 2)) ; round(<number>, <digits>) ; "
    "round(d, digits = 1) ; round(d * 100, -1) ; round(d, k - 4) ; <pair>(<number>, <number>) ; "
    "<pair>(<number>, <scalar>, <number>) ; pmax(m, x, na.rm = TRUE) ; "
    "ifelse(<truth>, <number>, <number>) ; ifelse(<truth>, <scalar>, NA) ; "
    "ifelse(<number>, <scalar>, <number>) ; ifelse(<scalar> > 1, x, z) ; as.numeric(<truth>) ; "
    "as.numeric(<factor>) ; as.integer(<factor>) ; as.integer(<number>) ; "
    "scale(<number>) ; center(<number>) ; scale(<column>, <option>, <option>) ; "
    "scale(<column>, scale = <option>)",
    "bounded": "sin ; cos ; atan ; tanh ; abs ; sign ; round ; trunc ; floor ; ceiling",
    "positive": "log ; log2 ; log10 ; log1p ; sqrt",
    "inverse": "asin ; acos ; tan",
    "growing": "exp ; expm1 ; sinh ; cosh",
    "base": "10 ; 2 ; 3 ; exp(1) ; 0.5",
    "digits": "1 ; 2 ; 0 ; -1 ; 1.6 ; 20",
    "pair": "pmin ; pmax",
    "option": "TRUE ; FALSE ; T ; F ; 2 ; 1 ; 0 ; c(2, 3)",
    "truth": "b ; <number> <relation> <scalar> ; <column> <relation> <column> ; !<truth> ; "
    "<truth> & <truth> ; <truth> | <truth> ; (<truth>) ; is.na(<number>) ; h == 'q' ; "
    "g != 'lo' ; g %in% c('hi', 'lo') ; k %in% <several> ; m %in% c(2, NA) ; k %in% m ; "
    "b %in% 1 ; b == TRUE ; b == 'TRUE' ; factor(k) == 4 ; h == c('p', 'q') ; k %% 2 == 0 ; "
    "k == <several> ; h %in% 'p' ; h < 'q' ; (k - 3) %in% TRUE ; g == h",
    "relation": "< ; <= ; > ; >= ; == ; !=",
    "factor": "g ; h ; factor(<label>) ; as.factor(<label>) ; as.character(<label>) ; "
    "ordered(<label>) ; as.ordered(<label>) ; factor(<label>, ordered = TRUE) ; "
    "factor(h, levels = c('r', 'p', 'q')) ; factor(h, c('r', 'p', 's', 'q'), c(1, 2, 3, 2)) ; "
    "factor(g, labels = c('c', 'a', 'b')) ; factor(k, levels = 9:1) ; relevel(g, 'hi') ; "
    "relevel(factor(<label>), ref = 'q') ; relevel(factor(k), '4') ; cut(<number>, <count>) ; "
    "cut(<column>, c(Inf, 3, -Inf, 5), right = <switch>) ; cut(k, c(2, 4, 7), NULL, TRUE) ; "
    "cut(k, c(2, 4, 7), include.lowest = TRUE, right = <switch>) ; cut(x, 2, c('u', 'a')) ; "
    "cut(x, quantile(x, (0:3) / 3), include.lowest = T) ; cut(x, 3, labels = FALSE) ; "
    "interaction(<label>, <label>) ; ifelse(<truth>, 'u', 'a') ; ifelse(<truth>, h, 'a') ; "
    "ifelse(<truth>, 'a', NA) ; ifelse(b, k * 2, 'a')",
    "label": "g ; h ; k ; b ; k * 2 ; x > 4 ; <factor> ; <coded>",
    "count": "2 ; 3 ; 5",
    "switch": "TRUE ; FALSE ; 0",
    "coded": "C(factor(g), <coding>) ; C(factor(<label>), <coding>) ; "
    "C(ordered(h)) ; C(factor(g)) ; C(g, contr.sum, 1) ; C(ordered(h), <coding>)",
    "coding": "contr.sum ; contr.helmert ; contr.poly ; contr.SAS ; contr.treatment",
    "block": "cbind(<column>, <column>) ; cbind(<number>, <number>) ; cbind(<block>, <number>) ; "
    "cbind(x, <scalar>) ; cbind(b, x > 4) ; cbind(g, x) ; cbind(x, <several>) ; scale(<block>) ; "
    "scale(<block>, <option>, <option>) ; center(<block>) ; <bounded>(<block>) ; "
    "I(<block> <operator> <number>) ; I(<block> * <several>) ; I(<block> - <scalar>) ; "
    "I(<block>^2) ; I(<block> * <block>) ; pmax(<block>, <column>) ; pmin(<column>, <block>) ; "
    "ifelse(b, <block>, 0) ; ifelse(<block> > 3, 1, 0) ; as.numeric(<block>) ; "
    "I(1 * is.na(<block>)) ; poly(<whole>, <count>) ; poly(<number>, degree = 2, raw = TRUE) ; "
    "poly(x) ; poly(x, z) ; poly(<block>, 2) ; poly(<block>, 2, raw = TRUE) ; ns(<block>, 2)",
    "spline": "<basis>(<column>) ; <basis>(<number>, <df>) ; <basis>(<column>, df = <df>) ; "
    "<basis>(<column>, knots = <several>) ; <basis>(x, knots = <scalar>) ; "
    "<basis>(x, knots = c(4, 4)) ; <basis>(x, df = 5, knots = 4) ; "
    "bs(<column>, <df>, degree = <power>) ; bs(x, knots = <several>, degree = <power>) ; "
    "<basis>(x, 5, intercept = TRUE) ; <basis>(x, 4, Boundary.knots = c(2, 6)) ; "
    "<basis>(<pair>(x, 4), <df>) ; bs(x, NULL, c(5, 3), 2, TRUE)",
    "basis": "bs ; ns",
    "df": "4 ; 5 ; 3 ; 7 ; 1",
}
WORD, DEPTH = re.compile(r"<(\w+)>"), 5


def formula(rng, word="formula", depth=0):
    spellings = GRAMMAR[word].split(" ; ")
    if depth >= DEPTH:
        spellings = [text for text in spellings if not WORD.search(text)] or spellings[:1]
    chosen = spellings[rng.integers(len(spellings))]
    return WORD.sub(lambda found: formula(rng, found[1], depth + 1), chosen)


def table(rng, count, spread=0.0):
    """Numbers of several kinds, m with gaps, and factors. `spread` widens the range of x and z."""
    return pd.DataFrame(
        {
            "y": rng.uniform(1, 9, count).round(3),
            "x": rng.uniform(1 - spread, 8 + 3 * spread, count).round(3),
            "z": rng.uniform(-4 - spread, 7 + spread, count).round(3),
            "k": rng.permutation(np.resize(np.arange(2, 8), count)),
            "m": np.where(np.arange(count) % 9 == 4, np.nan, rng.integers(1, 9, count)),
            "d": (rng.integers(0, 80, count) / 10 + 0.05).round(2),  # ties for round(d, 1)
            "g": pd.Categorical(
                rng.choice(["lo", "mid", "hi"], count), ["lo", "unused", "mid", "hi"]
            ),
            "h": rng.choice(list("pqr"), count),
            "b": rng.random(count) < 0.5,
        }
    )
