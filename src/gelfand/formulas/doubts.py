"""Text that is more likely a mistake than a set of categories. `factor(name)` overrules this."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from gelfand.errors import InvalidData, some
from gelfand.formulas.columns import Factor

FEW = 10
"""So many levels may be plain numerals, or amounts in some unit, and still be taken for labels."""

NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_AMOUNT = re.compile(r"-?\d[\d.,]*\s*(\D{1,12})")  # 5 kg
_NUMBER_LIKE = re.compile(
    r"[-+−(<>~'$€£¥\s]*[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[-%)$€£¥\s]*"  # 1,5  $1,200  (3)  12%
    r"|\s*\d{1,4}([-/.:]\d{1,4}){2}([\sT][\d:.+\-Z\sAPM]*)?|\s*\d{1,2}:\d\d"  # dates and times
)
_MISSING = re.compile(
    r"NA|na|nan|NaN|NaT|<NA>|\\N|[-−–—.?]+|-9{2,}"  # but Na is sodium, and Nan a name
    r"|(?i:n/a|n\.a\.?|\(?null\)?|#n/a|#[a-z/0]+[!?])"  # the last is a spreadsheet's error
)


def _numbers_as_text(factor: Factor) -> list[str]:
    """The values to show if the column is one of numbers, strays first."""
    levels = factor.present()
    units = Counter(found[1] for level in levels if (found := _AMOUNT.fullmatch(level)))
    if max(units.values(), default=0) > max(FEW, len(levels) // 2):
        return levels
    numeric = {level for level in levels if _NUMBER_LIKE.fullmatch(level[:100])}
    if 2 * len(numeric) <= len(levels):  # Most rows may still be numbers, beside many stray words.
        rows = (factor.with_levels(list(numeric)).codes >= 0).sum() if len(numeric) > 1 else 0
        if 4 * rows <= 3 * len(factor):
            return []
    odd = [level for level in levels if not NUMERAL.fullmatch(level)]
    is_small = len(levels) <= min(FEW, len(factor) // 2)
    return sorted(odd, key=numeric.__contains__) or ([] if is_small else levels)


def _skeleton(level: str) -> str:
    """A level without its case, spacing, invisible characters and closing punctuation."""
    text = unicodedata.normalize("NFKC", level).casefold()
    visible = "".join(c for c in text if c.isprintable() or c.isspace())
    return " ".join(visible.split()).rstrip(".,;")


def _doubt(factor: Factor) -> str | None:
    levels = factor.present()
    if not factor.declared and (shown := _numbers_as_text(factor)):
        return (
            f"holds numbers or dates stored as text, with values such as {some(shown, 5)}. Convert "
            "it, for example with the decimal=, thousands=, na_values= or parse_dates= option of "
            "read_csv, and skipinitialspace=True if the file has spaces after its commas."
        )
    if not factor.declared and len(levels) > max(FEW, 3 * len(factor) // 4):  # few repeat
        return (
            f"has {len(levels):,} different values in {len(factor):,} rows, such as "
            f"{some(levels, 3)}, so it looks like an identifier. Convert it or leave it out."
        )
    signs = {"-", "−", "–"} if any("+" in level for level in levels) else set()
    if marks := [x for x in levels if _MISSING.fullmatch(x) and not set(x) <= signs]:
        return (
            f"has {some(marks)}, which may mark missing values. If so, make them missing, for "
            "example with na_values= and skipinitialspace=True in pandas.read_csv, or "
            "null_values= in polars.read_csv."
        )
    skeletons = {level: _skeleton(level) for level in levels}
    if blank := [level for level in levels if not skeletons[level]]:
        return f"has blank values ({some(blank)}). Make them missing."
    counts = Counter(skeletons.values())
    if similar := [level for level in levels if counts[skeletons[level]] > 1]:
        shown = sorted(similar, key=skeletons.__getitem__)
        return (
            f"has levels that differ only in case, spaces or punctuation: {some(shown)}. "
            "Spell them alike."
        )
    return None


def check_levels(factor: Factor, name: str) -> None:
    """Refuse a column whose levels are in doubt, and name them."""
    if doubt := _doubt(factor):
        raise InvalidData(
            f"column {name!r} {doubt} If they are categories as they stand, write factor({name})."
        )
