"""Files as survey tools, spreadsheets and embedding scripts export them."""

import numpy as np
import pandas as pd
import pytest

from courselib.files import TableWarning, read_table

pytestmark = pytest.mark.filterwarnings("error::courselib.files.TableWarning")


@pytest.fixture
def read(tmp_path):
    def read(content, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(content.encode(saved_as))
        return read_table(tmp_path / "table.csv", **options)

    return read


@pytest.mark.parametrize("answers", [1, 150])
@pytest.mark.parametrize(
    "extra",
    [
        'How often?,How much?\n{"ImportId":"QID1"},{"ImportId":"QID2"}\n',
        '"If so,\nwhy?",When?\n"{""ImportId"":""a"",""timeZone"":""Z""}","{""ImportId"":""b""}"\n',
        '{"ImportId":"QID1"},{"ImportId":"QID2"}\n',
    ],
)
def test_a_surveys_export_gives_the_answers_alone(read, extra, answers):
    with pytest.warns(TableWarning, match="Left out line 2.*survey"):
        table = read("Q1,Q2\n" + extra + "1,5\n4,2\n" * answers)
    assert table.to_dict("list") == {"Q1": [1, 4] * answers, "Q2": [5, 2] * answers}


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(
    ("ticks", "other"), [("1,3", "0.5"), ("3,12", "0.5"), ("1,2,3", "5"), ("1, 3", "5")]
)
def test_ticked_boxes_stay_text(read, ticks, other, repeats):
    with pytest.warns(TableWarning, match=f"'{ticks}' on line 2 for a list"):
        table = read("boxes,x\n" + f'"{ticks}",{other}\n"2,3",1\n2,7\n' * repeats)
    assert table["boxes"].tolist() == [ticks, "2,3", "2"] * repeats
    assert table["x"][0] == float(other)


def test_boxes_or_decimals_are_asked_about_where_nothing_decides(read):
    text = 'a,x\n"1,3",5\n"2,3",1\n2,7\n'
    with pytest.warns(TableWarning, match="ticked boxes.*--text"):
        read(text)
    assert read(text, text="a")["a"].tolist() == ["1,3", "2,3", "2"]
    for table in read(text, decimal=","), read(text.replace(",5", ',"0,5"')):
        assert table["a"].tolist() == [1.3, 2.3, 2]
    assert read("a;x\n1,3;5\n2,3;1\n")["a"].tolist() == [1.3, 2.3]


@pytest.mark.parametrize("word", ["Köln", "Zoë", "Müller", "José", "Søren", "Città"])
@pytest.mark.parametrize("repeats", [1, 2, 20])
def test_a_western_file_with_one_accented_word(read, word, repeats):
    with pytest.warns(TableWarning, match="Guessed the encoding"):
        table = read("name,x\r\n" + f"{word},1.5\r\n" * repeats + "Bonn,2\r\nAnn,7\r\n", "cp1252")
    assert table["name"][0] == word


@pytest.mark.parametrize("word", ["Köln", "Zoë", "Höhe", "durée", "preço", "Población"])
def test_a_western_file_of_numbers_with_one_accent_in_its_header(read, word):
    rows = "".join(f"{step / 10},{step % 7}\r\n" for step in range(80))
    with pytest.warns(TableWarning, match="Guessed the encoding"):
        assert read(f"{word},y\r\n{rows}", "cp1252").columns[0] == word


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Łódź Gdańsk Kraków Wrocław Poznań Białystok Częstochowa Elbląg Śrem"),
        ("iso8859-2", "Łódź Gdańsk Kraków Wrocław Poznań Białystok Częstochowa Elbląg Śrem"),
        ("cp1251", "Москва Казань Самара Пермь Омск Новосибирск Воронеж"),
        ("cp932", "東京 大阪 さいたま 横浜 名古屋 札幌 つくば"),
        ("gb18030", "北京 上海 广州 深圳 天津 重庆 成都"),
    ],
)
def test_longer_files_in_other_scripts(read, encoding, words):
    cities = words.split() * 3
    with pytest.warns(TableWarning, match="Guessed the encoding"):
        table = read("city,x\n" + "".join(f"{city},1\n" for city in cities), encoding)
    assert table["city"].tolist() == cities


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,kind,a,b\nx,p,1.5,8\ny,q,2,8.2\nMean,-,1.75,8.1\n", 2),
        ("name,kind,a,b\nx,p,1.5,8\ny,q,2,8.2\nTotal,n/a,3.5,16.2\n", 2),
        ("name;a;b\nx;1,5;8\ny;2;8,2\nSumme;3,5;16,2\n", 2),
        ("id,a\n1,1\n2,NA\n3,2\n4,4\n合計,7\n", 4),
        ("name,kind,a\nx,p,1\ny,q,2\nИтого,,3\n", 2),
        ("name,a,b\n" + "x,1,0.25\n" * 300 + "Somme,300,75\n", 300),
    ],
)
def test_a_summary_row_is_left_out_in_any_language(read, text, rows):
    with pytest.warns(TableWarning, match=f"Left out line {rows + 2} .*total"):
        assert len(read(text)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b\nx,1,2\ny,2,4\nz,3,6\n",
        "a,b\n0,0\n0,1\n1,0\n1,1\n",
        "name,a\np,2\nq,-1\nr,2\ns,-1\nt,2\n",
        "kind,a\nx,1\ny,2\ny,3\nx,6\n",
        "name,a,b\nx,1,1\ny,2,1\nw,3,1\nz,6,1\n",
    ],
)
def test_a_row_that_is_a_sum_by_chance_is_data(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_a_last_row_that_may_be_a_mean_is_kept_with_a_note(read):
    with pytest.warns(TableWarning, match="Kept the row with 'Average' on line 4"):
        assert len(read("rating,a\nPoor,1\nGood,3\nAverage,2\n")) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("| a | b |\n|---|---|\n| 1 | 2 |\n", "Markdown table.*line 2"),
        ("Results\n\na | b\n:-- | --:\nx | y\n", "Markdown table.*line 4"),
        ('"a,b,c"\n"1,2,x"\n"3,4,""y, z"""\n', "each whole line is in quotes"),
        ('"a;b"\n' + '"1,5;2"\n' * 300, "each whole line is in quotes"),
    ],
)
def test_a_refusal_names_the_true_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_what_only_resembles_those_is_read(read):
    assert read("| a | b |\n| 1 | 2 |\n").to_dict("list") == {"a": [1], "b": [2]}
    assert read('"length, cm"\n"0,5"\n"2,5"\n').to_dict("list") == {"length, cm": [0.5, 2.5]}
    assert read('"a,b"\n"x,y"\n', separator=",").to_dict("list") == {"a,b": ["x,y"]}
    assert len(read('page,x\n"a|b\n---|---\n1|2",1\nplain,2\n')) == 2


@pytest.mark.parametrize("rows", [3, 250])
@pytest.mark.parametrize(
    ("separator", "columns"), [(",", ["vector"]), *((each, ["id", "vector"]) for each in ",;\t")]
)
@pytest.mark.parametrize("written", [np.ndarray.tolist, np.asarray])
def test_vectors_in_cells_come_through_as_text(read, rows, separator, columns, written):
    vectors = [str(written(row)) for row in np.random.default_rng(0).normal(size=(rows, 12))]
    table = pd.DataFrame({"id": range(rows), "vector": vectors})[columns]
    assert read(table.to_csv(index=False, sep=separator))["vector"].tolist() == vectors
