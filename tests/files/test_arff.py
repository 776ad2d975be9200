"""ARFF files, in every form that Weka reads."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from courselib.files import TableWarning, limits, read_table

WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")
HEADER = """% A comment, with an apostrophe's worth of trouble
@RELATION 'two words'

@ATTRIBUTE\t'the kind'\t{ 'p q', r, ' 5%' } % why not
@attribute size INTEGER
@Attribute code {007,7}
@DATA
"""
EXPECTED = pd.DataFrame(
    {"the kind": ["p q", "r", " 5%"], "size": [0, 2.5, np.nan], "code": ["007", "7", np.nan]}
)
ROWS = {
    "dense": "'p q',0,007\nr,2.5,7\n' 5%',?,?\n",
    "spaces and comments": "\"p q\" , 0, 007 % first\n%\n\nr,2.5,'7',\n' 5\\%',?,?",
    "tabs": "'p q'\t0\t007\nr 2.5 7\n' 5%'\t?\t?\n",
    "sparse": "{}\n{0 r, 1 2.5, 2 7}\n{0 ' 5%',1 ?,2 ?}\n",
    "sparse among dense": "{1 0}\nr,2.5,7\n{0 ' 5%',1 ?,2 ?}\n",
    "weights of one": "{},{1}\nr,2.5,7,{1}\n' 5%',?,? {1.0}\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", **options):
        (tmp_path / "table.txt").write_bytes(content.encode(encoding))
        return read_table(tmp_path / "table.txt", **options)

    return read


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
def test_every_form_of_row(read, rows):
    assert_frame_equal(read(HEADER + rows), EXPECTED)


def test_saved_on_windows(read):
    assert_frame_equal(read((HEADER + ROWS["dense"]).replace("\n", "\r\n"), "utf-16"), EXPECTED)


def test_weights_are_reported(read):
    with pytest.warns(TableWarning, match="weights"):
        assert_frame_equal(read(HEADER + ROWS["dense"].replace("007", "007,{5}")), EXPECTED)


def test_strings_dates_and_relations_are_text(read):
    table = read(
        "@relation r\n@attribute 'it\\'s' string\n@attribute day date \"yyyy-MM-dd HH:mm\"\n"
        "@attribute bag relational\n@attribute inner numeric\n@end bag\n"
        "@attribute x real [0,9]\n@data\n'a\\'b\\n{1}','2024-01-02 03:04',\"1\\n2\",3\n'?',?,?,4\n"
    )
    assert table.columns.tolist() == ["it's", "day", "bag", "x"]
    assert table.iloc[0].tolist() == ["a'b\n{1}", "2024-01-02 03:04", "1\n2", 3]
    assert table["it's"][1] == "?"


def test_text_and_missing_apply(read):
    table = read(HEADER + ROWS["dense"], text="size", missing=["r", "2.5"])
    assert table["size"][0] == "0"
    assert table.iloc[1].isna().tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER, "no rows"),
        ("@attribute x real\n@data\n1\n", "starts with @relation, and line 1"),
        ("@relation r\n@attribute x real\n", "no @data line"),
        ("@relation r\n@data\n1\n", "no @attribute"),
        (HEADER + "r,1,7\n```\n", "line 9 is a Markdown fence"),
        (HEADER + "r,1\n", "line 8"),
        (HEADER + "r,1,7\n'100%d',1,7\n", "not found in nominal declaration, at line 9"),
        (HEADER + "r,one,7\n", "numerical value, at line 8"),
        (HEADER + "{0 r, 1}\n", "sparse row on line 8"),
        (HEADER + "{9 r}\n", "line 8"),
        (HEADER + "'p q,1,7\n", "line 8"),
        ("@relation r\n@attribute x\n@data\n1\n", "line 2"),
        ("@relation r\n@attribute x colour\n@data\n1\n", "type, at line 2"),
        ("@relation r\n@attribute x real\n@attribute x real\n@data\n1,2\n", "line 3.*line 2"),
    ],
)
def test_faults_name_their_line(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_sparse_rows_count_at_their_full_size(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 8)
    with pytest.raises(ValueError, match="limit of 8 cells"):
        read(HEADER + "{}\n{}\n{}\n")


@pytest.mark.skipif(not WEKA_EXAMPLES.is_dir(), reason="needs Debian's weka")
def test_the_votes_are_as_their_description_says():
    votes = read_table(WEKA_EXAMPLES / "vote.arff")
    assert votes["Class"].value_counts().to_dict() == {"democrat": 267, "republican": 168}
    assert votes.shape == (435, 17)
