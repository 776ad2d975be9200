"""Small tables to ask about: the homework's, and how to show them."""

from random import Random
from typing import Any

import pandas as pd

from courselib.homework.data import draw_table
from courselib.views.view import View, show


def table_of(topic: str, dice: Random) -> pd.DataFrame:
    return draw_table(topic, "exam", str(dice.getrandbits(64)))


def counts(classes: Any, **clusterings: Any) -> View:
    """Each class's documents in each cluster. A clustering's name starts its clusters' names."""
    tables = [
        pd.crosstab(classes, clusters).add_prefix(name) for name, clusters in clusterings.items()
    ]
    return show(pd.concat(tables, axis=1).rename_axis(index="class", columns="cluster"))
