"""The one road from a user's table or folder to something that can be scored.

`delimited` and `workbook` turn a file into rows of cells, `header` finds the table among them, and
`columns` decides which columns hold numbers. `weka` reads ARFF, which declares all of that itself.
`preparation` then gives each column its role.

Where a file can be read in two ways, the reader asks; it does not guess.
"""

from courselib.files.notices import TableWarning
from courselib.files.reading import read_table

__all__ = ["TableWarning", "read_table"]
