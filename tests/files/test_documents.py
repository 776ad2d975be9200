import cProfile
import math
import pstats

import numpy as np
import pytest
from scipy.sparse import csr_array

from courselib import TableWarning, read_documents, tfidf
from courselib.files.terms import visible_text

pytestmark = pytest.mark.filterwarnings("error::courselib.TableWarning")


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_subfolders_are_topics(tmp_path):
    files = {"pets/a.txt": "Cats and cats", "pets/old/b.HTM": "dogs", "cars/a.txt": "2 engines"}
    documents = read_documents(write(tmp_path, files))
    assert documents.classes.to_dict() == {
        "cars/a.txt": "cars",
        "pets/a.txt": "pets",
        "pets/old/b.HTM": "pets",
    }
    assert documents.terms.tolist() == ["cats", "dogs", "engines"]
    assert documents.counts.toarray().tolist() == [[0, 0, 1], [2, 0, 0], [0, 1, 0]]


def test_a_flat_folder_has_no_classes_and_clutter_is_passed_over(tmp_path):
    clutter = ["._a.txt", ".ipynb_checkpoints/a.txt", "__MACOSX/a.txt", "a_files/ad.html"]
    files = {"a.html": "cats", **dict.fromkeys(clutter, "noise")}
    documents = read_documents(write(tmp_path, files))
    assert documents.classes is None
    assert documents.terms.tolist() == ["cats"]


def test_only_the_visible_words_of_a_page_count(tmp_path):
    page = (
        "<style>p {color: red}</style><script>var secret</script><!-- hidden -->"
        "<table><td>caf&eacute;</td><td><b>W</b>eb</td></table>clus&shy;ter<br>tree"
    )
    terms = read_documents(write(tmp_path, {"a.html": page})).terms
    assert terms.tolist() == ["café", "cluster", "tree", "web"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_encodings_give_the_same_terms(tmp_path, name, encoding):
    write(tmp_path, {name: "Größe, café, naïve".encode(encoding)})
    assert read_documents(tmp_path).terms.tolist() == ["café", "größe", "naïve"]


def test_an_encoding_can_be_declared_by_the_page_or_the_caller(tmp_path):
    write(tmp_path, {"page/a.html": '<meta charset="iso-8859-2">łąka'.encode("iso-8859-2")})
    write(tmp_path, {"text/a.txt": "łąka".encode("iso-8859-2")})
    with pytest.warns(TableWarning, match="(?i)iso-?8859-2"):
        assert read_documents(tmp_path / "page").terms.tolist() == ["łąka"]
    assert read_documents(tmp_path / "text", encoding="iso-8859-2").terms.tolist() == ["łąka"]


def test_a_guessed_encoding_is_named_once_for_all_its_files(tmp_path):
    write(tmp_path, dict.fromkeys(["a.txt", "b.txt"], "Łódź Gdańsk".encode("cp1250")))
    with pytest.warns(TableWarning, match=r"encoding \S+ for 'a.txt', 'b.txt'.*--encoding") as said:
        read_documents(tmp_path)
    assert len(said) == 1
    assert read_documents(tmp_path, encoding="cp1250").terms.tolist() == ["gdańsk", "łódź"]


def test_markdown_is_read_and_whatever_is_skipped_is_named(tmp_path):
    files = {
        "x/a.txt": "cats",
        "x/b.md": "# [Dogs](http://pets.test)",
        "x/c.pdf": "",
        "README.md": "",
    }
    with pytest.warns(TableWarning, match=r"Passed over 2 files: 'README.md', 'x/c.pdf'"):
        assert read_documents(write(tmp_path, files)).terms.tolist() == ["cats", "dogs"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("भारत एक विशाल देश है", ["भारत", "एक", "विशाल", "देश", "है"]),
        ("İstanbul istanbul", ["istanbul"]),
        ("தமிழ் שָׁלוֹם", ["தமிழ்", "שָׁלוֹם"]),
    ],
)
def test_words_of_other_scripts_stay_whole(tmp_path, text, terms):
    assert set(read_documents(write(tmp_path, {"a.txt": text})).terms) == set(terms)


@pytest.mark.parametrize("text", ["北京是中国的首都", "ภาษาไทย"])
def test_a_script_without_spaces_gets_a_note(tmp_path, text):
    with pytest.warns(TableWarning, match="without spaces"):
        read_documents(write(tmp_path, {"a.txt": text}))


def test_the_work_on_unclosed_paragraphs_grows_with_their_number():
    def calls(paragraphs):
        with cProfile.Profile() as profile:
            words = visible_text("<![x]><p>hello world <br>text" * paragraphs).split()
        assert words == ["hello", "world", "text"] * paragraphs
        return pstats.Stats(profile).total_calls

    assert calls(10_000) < 11 * calls(1_000)


def test_a_combining_accent_is_the_same_letter(tmp_path):
    write(tmp_path, {"a.txt": "café cafe\N{COMBINING ACUTE ACCENT}"})
    assert read_documents(tmp_path).counts.toarray().tolist() == [[2]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"b.txt": "", "c.html": "<p>the 42</p>"}, "None of the documents"),
        ({"a.txt": ""}, "None of the documents"),
        ({"a.pdf": "cats"}, r"no \.txt"),
        ({"pets/a.txt": "cats", "readme.txt": "notes"}, r"readme\.txt' would have none"),
        ({"a.txt": b"\x89PNG\x00\x00\x01\x02"}, r"a\.txt: it is not a text file"),
    ],
)
def test_bad_folders_are_explained(tmp_path, files, message):
    with pytest.raises(ValueError, match=message):
        read_documents(write(tmp_path, files))


def test_a_missing_or_oversized_folder_is_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="is not a folder"):
        read_documents(tmp_path / "nowhere")
    monkeypatch.setattr("courselib.files.limits.MAX_BYTES", 3)
    with pytest.raises(ValueError, match="Read a sample"):
        read_documents(write(tmp_path, {"a.txt": "cats"}))


def test_tfidf_follows_its_formula_and_stays_sparse():
    weights = tfidf(csr_array([[2, 1], [1, 0]]))
    first = np.array([2, 1 + math.log(3 / 2)])
    assert isinstance(weights, csr_array)
    np.testing.assert_allclose(weights.toarray(), [first / np.linalg.norm(first), [1, 0]])


def test_a_file_with_no_words_is_passed_over_and_named(tmp_path):
    files = {"x/a.txt": "cats", "x/b.txt": "", "y/c.txt": "dogs", "z/d.html": "42", "e.txt": "\n"}
    with pytest.warns(TableWarning, match="Passed over 3 files.*'e.txt', 'x/b.txt', 'z/d.html'"):
        documents = read_documents(write(tmp_path, files))
    assert documents.classes.to_dict() == {"x/a.txt": "x", "y/c.txt": "y"}
    assert documents.counts.toarray().tolist() == [[1, 0], [0, 1]]
