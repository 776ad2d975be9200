"""Reading the tables that users bring.

`delimited` and `workbook` turn a file into rows of cells, `layout` finds the table among those
rows, and `columns` decides which columns hold numbers. An ARFF file declares all of that itself,
and `weka` reads it. Where a file can be read in two ways, the reader asks; it does not guess.
"""

from courselib.files.notices import TableWarning
from courselib.files.reading import read_table

__all__ = ["TableWarning", "read_table"]
