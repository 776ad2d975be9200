"""Write data/reference_depths.csv. Run it after any change to the search for valleys."""

from pathlib import Path

import pandas as pd

from courselib.validation.separation.chance import REFERENCE_ROWS, simulated_depths

SIZES = [9, 12, 16, 20, 25, 30, 37, 45, 55, 70, 90, 115, 150, REFERENCE_ROWS]
ROUNDS = 999

if __name__ == "__main__":
    table = pd.DataFrame({n: simulated_depths(n, ROUNDS, seed=0) for n in SIZES})
    path = Path(__file__).parents[1] / "data/reference_depths.csv"
    table.round(2).to_csv(path, index=False, float_format="%g", lineterminator="\n")
