"""`courselib evaluate`: score the clustering in a user's table."""

import argparse
import json
import math
import re
import shutil
import sys
import textwrap
import unicodedata
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

import courselib as cl
from courselib.files import numbers, roles
from courselib.files.columns import MISSING_NUMBERS
from courselib.files.notices import MixedColumnWarning, TableWarning, find_name
from courselib.files.reading import read_by_line
from courselib.measures.catalogue import CATALOGUE
from courselib.messages import name_some, names_by_reason
from courselib.score import format_number
from courselib.table import ADVICE_ON_FRACTIONS

NOISE = "-1"  # what DBSCAN and its kin call the rows that they leave out
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score the clustering in a CSV, TSV, xlsx or ARFF file",
        description="Score a clustering. The file has a row for each item and a column that gives "
        "its cluster; the other columns are its attributes.",
    )
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV, TSV, xlsx or ARFF file")
    parser.add_argument("--clusters", required=True, metavar="COLUMN", help="the clustering")
    parser.add_argument("--classes", metavar="COLUMN", help="true labels to compare it with")
    parser.add_argument("--positive", metavar="CLASS", help="the class for precision and recall")
    parser.add_argument("--ignore", **columns, help="columns that are not attributes")
    parser.add_argument("--keep", **columns, help="attributes that look like names or row numbers")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON; notes go to stderr")
    output.add_argument("--explain", metavar="MEASURE", help="show one measure's working")

    reading = parser.add_argument_group("for a file that can be read in more than one way")
    reading.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    reading.add_argument("--header", type=int, metavar="LINE", help="its line, or 0 for none")
    reading.add_argument("--separator", metavar="CHARACTER", help="such as ';', tab or space")
    reading.add_argument("--decimal", metavar="MARK", help="'.' or ','")
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    reading.add_argument("--text", **columns, help="columns of labels that look like numbers")
    reading.add_argument(
        "--missing", **columns | {"metavar": "VALUE"}, help="cells that mean no value, such as -999"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    explained = _measure_name(arguments.explain) if arguments.explain is not None else None
    table, notes = _read(arguments)
    result = _evaluate(table, arguments, notes)
    (scores,) = result.scores.values()
    skipped = {name: _reworded(name, why, arguments) for name, why in result.skipped.items()}
    if not scores:
        raise ValueError(f"No measure applies. {' '.join(dict.fromkeys(skipped.values()))}")
    if explained and explained not in scores:
        raise ValueError(f"{explained} does not apply. {skipped[explained]}")

    remarks = _section("Notes", notes + result.notes)
    if explained:
        print(cl.explain(scores[explained]), remarks, sep="\n")
        return
    left_out = names_by_reason(skipped)
    remarks += _section("Not scored", [f"{names}: {why}" for why, names in left_out.items()])
    if arguments.json:
        print(_as_json(scores))
        print(remarks.strip(), file=sys.stderr)
    else:
        print(_as_table(scores), remarks, sep="\n", end="")


def _measure_name(typed: str) -> str:
    return find_name(typed.replace("-", "_"), list(CATALOGUE), "measure")


def _reworded(measure: str, reason: str, arguments: argparse.Namespace) -> str:
    """Why a measure was left out, in terms of this command rather than of Python."""
    if CATALOGUE[measure].is_external and arguments.classes is None:
        return "Name a column of true labels with --classes."
    if measure in ("precision", "recall") and arguments.positive is None:
        return "Name the positive class with --positive."
    return reason.replace(ADVICE_ON_FRACTIONS, "Leave them out with --ignore, or group the values.")


def _read(arguments: argparse.Namespace) -> tuple[pd.DataFrame, list[str]]:
    """The table, and what the reader had to say about it."""
    labels = [name for name in (arguments.clusters, arguments.classes) if name is not None]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TableWarning)
        # Scoring a column of measurements as words would give numbers that mean nothing.
        warnings.simplefilter("error", MixedColumnWarning)
        try:
            table = read_by_line(
                arguments.file,
                sheet=arguments.sheet,
                header=arguments.header,
                separator=arguments.separator,
                decimal=arguments.decimal,
                encoding=arguments.encoding,
                text=labels + arguments.ignore + arguments.text,
                missing=arguments.missing,
            )
        except MixedColumnWarning as doubt:
            raise ValueError(f"{arguments.file}: {doubt}") from None
    return table, [str(each.message) for each in caught if each.category is TableWarning]


def _evaluate(table: pd.DataFrame, arguments: argparse.Namespace, notes: list[str]) -> Any:
    """Give each column its part, and score the clustering. What was decided is added to `notes`."""
    names = list(table.columns)
    clusters = _labels(table[find_name(arguments.clusters, names)], notes)
    labels, positive = [clusters], None
    if arguments.classes is not None:
        labels.append(_labels(table[find_name(arguments.classes, names)], notes))
    if arguments.positive is not None:
        if arguments.classes is None:
            raise ValueError("--positive names one of the classes, so it needs --classes.")
        classes = {str(label): label for label in labels[1].unique().tolist()}
        positive = classes[find_name(arguments.positive, list(classes), "class")]
    groups = [
        f"{role}: {each.nunique():,}, from {each.name!r}."
        for role, each in zip(("Clusters", "Classes"), labels, strict=False)
    ]
    notes.insert(0, f"Rows: {len(table):,}. {' '.join(groups)}")

    ignored = [find_name(name, names) for name in arguments.ignore]
    kept = [find_name(name, names) for name in arguments.keep]
    data = table.drop(columns=[each.name for each in labels] + ignored)
    aside = {name: role for name, role in roles.non_attributes(data).items() if name not in kept}
    if ignored:
        notes.append(f"Ignored, as asked: {name_some(ignored)}.")
    for role in dict.fromkeys(aside.values()):
        columns = [name for name in aside if aside[name] == role]
        notes.append(f"Set aside as {role}: {name_some(columns)} (--keep overrules this).")
    data = data.drop(columns=list(aside))
    if data.empty and arguments.classes is None:
        raise ValueError(
            f"There is nothing to judge the clusters by. {' '.join(notes[1:])} "
            "Add columns of attributes, or name a column of true labels with --classes."
        )
    words = data.select_dtypes(exclude="number")
    if data.shape[1] and words.shape[1] in (0, data.shape[1]):  # evaluate reports on a mixed table
        notes.append(f"Attributes used: {name_some(data.columns, most=20)}.")
    for name in words:
        _note_lookalikes(data[name], notes)

    row_names = _row_names(table, aside)
    return cl.evaluate(
        labels[0].set_axis(row_names),
        None if data.empty else data.set_axis(row_names),
        labels[1].set_axis(row_names) if labels[1:] else None,
        positive=positive,
        drop_missing=True,
    )


def _labels(column: pd.Series, notes: list[str]) -> pd.Series:
    if column.isna().any():
        raise ValueError(
            f"Column {column.name!r} has missing labels, on line "
            f"{name_some(column.index[column.isna()])}. Label those rows or delete them."
        )
    distinct = column.unique()
    if gaps := [label for label in distinct if label.casefold() in (*MISSING_NUMBERS, NOISE)]:
        notes.append(f"In {column.name!r}, {name_some(gaps)} counts as a label like any other.")
    _note_lookalikes(column, notes)
    return column.astype("int64") if all(map(WHOLE_NUMBER.fullmatch, distinct)) else column


def _note_lookalikes(column: pd.Series, notes: list[str]) -> None:
    """Point out the first two values that may be one value typed in two ways."""
    seen: dict[str | float, str] = {}
    for value in column.dropna().unique():
        plain = " ".join(unicodedata.normalize("NFKC", value).casefold().strip(".,;:*_").split())
        key = numbers.parse(value, ".") if numbers.is_number(value, ".") else plain
        if seen.setdefault(key, value) != value:
            notes.append(f"In {column.name!r}, {seen[key]!r} and {value!r} count as different.")
            return


def _row_names(table: pd.DataFrame, aside: dict[str, str]) -> pd.Index:
    """What the notes and the working call each row: its name if it has one, or else its line."""
    for name in (name for name, role in aside.items() if role == roles.NAMES):
        column = table[name]
        if column.is_unique and column.notna().all() and column.str.len().max() <= 60:
            return pd.Index(column)
    return pd.Index([f"line {line}" for line in table.index], name="row")


def _as_json(scores: dict[str, float]) -> str:
    # JSON has no infinite number. Python's float and JavaScript's Number both read "Infinity".
    values = {
        name: float(score) if math.isfinite(score) else json.dumps(float(score))
        for name, score in scores.items()
    }
    return json.dumps(values, indent=2)


def _as_table(scores: dict[str, float]) -> str:
    rows = [("Measure", "Value", "Better", "Range")]
    for name, score in scores.items():
        measure = CATALOGUE[name]
        better = "higher" if measure.higher_is_better else "lower"
        value = format_number(score).replace("∞", "inf")  # not every console has the sign
        rows.append((name, value, better, f"{measure.low:g} to {measure.high:g}"))
    names, values = (max(len(row[place]) for row in rows) for place in (0, 1))
    return "\n".join(
        f"{name:<{names}}  {value:>{values}}  {better:<6}  {span}"
        for name, value, better, span in rows
    )


def _section(title: str, items: list[str]) -> str:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    bullets = [textwrap.fill(f"- {item}", width, subsequent_indent="  ") for item in items]
    return "\n".join(["", title, *bullets, ""]) if items else ""
