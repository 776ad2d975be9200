"""Every public function and figure gives a result, or a ValueError that it raised itself."""

import inspect
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans

import courselib as cl
from courselib import plots

ROWS = np.random.default_rng(0).integers(1, 9, (12, 3)).astype(float)
HALVES = np.arange(12) // 6
LEVELS = pd.MultiIndex.from_tuples([("mean", "x"), ("mean", "y"), ("sum", "x")], names=[None, "of"])
CASES = {
    "a label of -inf": (ROWS, np.where(HALVES, 1, -np.inf)),
    "equal rows": (np.ones((12, 3)), HALVES),
    "equal sparse rows": (sparse.csr_array(np.tile([1.0, 0, 0], (12, 1))), HALVES),
    "zeros": (np.zeros((12, 3)), HALVES),
    "two header levels": (pd.DataFrame(ROWS, columns=LEVELS), HALVES),
    "two header levels, and words": (
        pd.DataFrame(ROWS, columns=LEVELS).astype({("sum", "x"): str}),
        HALVES,
    ),
    "two index levels": (
        pd.DataFrame(ROWS, pd.MultiIndex.from_product([["a", "b"], range(6)])),
        HALVES,
    ),
    "a repeated heading": (pd.DataFrame(ROWS, columns=["x", "x", "y"]), HALVES),
    "an infinite cell": (np.where(np.eye(12, 3), np.inf, ROWS), HALVES),
    "one cluster": (ROWS, [0] * 12),
    "only noise": (ROWS, [-1] * 12),
    "singletons": (ROWS, range(12)),
    "one row": (ROWS[:1], [0]),
    "no rows": (ROWS[:0], []),
}
PUBLIC = {
    f"{module.__name__.removeprefix('courselib')}.{name}".lstrip("."): function
    for module in (cl, plots)
    for name in module.__all__
    if inspect.isfunction(function := getattr(module, name))
}
# These take a file, a name or another function's result. The last three get those in `use`.
OTHERS = {"beside_slides", "example_path", "load_departments", "load_web_collection"}
OTHERS |= {"read_documents", "read_table", "explain", "plots.silhouettes", "plots.tree"}


def arguments(function, data, labels):
    frame = (
        data if isinstance(data, pd.DataFrame) else pd.DataFrame(sparse.csr_array(data).toarray())
    )
    known = {
        **dict.fromkeys(["data", "path", "source", "counts"], data),
        **dict.fromkeys(["clusters", "classes", "first", "second"], labels),
        **{"table": frame, "values": frame.iloc[:, 0], "xlabel": "x", "ylabel": "y"},
        **{"measure": "entropy", "methods": {"k-means": KMeans(2)}, "rounds": 2, "k": 2},
        **{"start": labels, "attributes": [frame.columns[0]]},
    }
    if function in (cl.all_splits, cl.best_split):
        known["measure"] = "sse"
    if function is cl.rank_attributes:
        known["measure"] = "category_utility"
    if function in (cl.assess, cl.prepare):
        del known["k"], known["classes"]
    if function is cl.prepare:
        del known["clusters"]
    known["panels"] = {"title": (frame.iloc[:, :2], labels)}
    wanted = inspect.signature(function).parameters
    return {name: known[name] for name in wanted if name in known}


def use(result):
    """Whatever a notebook would do with the result."""
    repr(result)
    if hasattr(result, "_explain_") or isinstance(result, cl.Score):
        str(cl.explain(result))
    if hasattr(result, "picture"):
        result.picture()
    if getattr(result, "measure", None) == "silhouette":
        plots.silhouettes(result)
    if hasattr(result, "linkage"):
        plots.tree(result)


def fault(function, data, labels):
    given = arguments(function, data, labels)
    inspect.signature(function).bind(**given)  # a new function's arguments belong in `arguments`
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            warnings.simplefilter("error", RuntimeWarning)
            result = function(**given)
            use(result)
    except Exception as error:
        where = inspect.trace()[-1]
        is_ours = Path(cl.__file__).parent in Path(where.filename).parents
        if not (isinstance(error, ValueError) and is_ours and "raise" in where.code_context[0]):
            ours = [f for f in inspect.trace() if "courselib" in Path(f.filename).parts][-1]
            return f"{error!r} from {Path(ours.filename).name}:{ours.lineno}"
    else:
        return "NaN" if isinstance(result, float) and np.isnan(result) else None
    return None


def slow_if_it_clusters_often(name):
    is_slow = name in ("assess", "choose_k", "structure_test")
    return pytest.param(name, marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize(
    "name", [slow_if_it_clusters_often(name) for name in sorted(PUBLIC.keys() - OTHERS)]
)
def test_degenerate_input_gives_a_result_or_its_cause(name):
    faults = {case: fault(PUBLIC[name], *given) for case, given in CASES.items()}
    assert not any(faults.values()), "\n".join(f"{c}: {f}" for c, f in faults.items() if f)


@pytest.mark.parametrize(
    "name", sorted(PUBLIC.keys() - OTHERS - {"precision", "recall", "plots.dendrogram"})
)
def test_the_same_arguments_with_sound_data_give_a_result(name):
    """Or a function that refused everything would pass the test above."""
    assert PUBLIC[name](**arguments(PUBLIC[name], ROWS, HALVES)) is not None


@pytest.mark.parametrize("label", [np.inf, -np.inf])
@pytest.mark.parametrize("other", [1, "a"])
def test_an_infinite_label_is_refused_with_its_row(label, other):
    with pytest.raises(ValueError, match="infinite labels in rows 2"):
        cl.accuracy([0, 0, 1], [other, other, label])


def test_equal_rows_and_two_header_levels_are_drawn():
    assert "12 points" in plots.scatter(*CASES["equal rows"]).description
    data, labels = CASES["two header levels"]
    assert plots.scatter(data.iloc[:, :2], labels).figure.axes[0].get_ylabel() == "mean, y"
