import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from courselib.files.documents import read_documents, tfidf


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
    clutter = ["._a.txt", ".ipynb_checkpoints/a.txt", "__MACOSX/a.txt", "a_files/ad.html", "a.png"]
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_encodings_give_the_same_terms(tmp_path, name, encoding):
    write(tmp_path, {name: "Größe, café, naïve".encode(encoding)})
    assert read_documents(tmp_path).terms.tolist() == ["café", "größe", "naïve"]


def test_an_encoding_can_be_declared_by_the_page_or_the_caller(tmp_path):
    write(tmp_path, {"page/a.html": '<meta charset="iso-8859-2">łąka'.encode("iso-8859-2")})
    write(tmp_path, {"text/a.txt": "łąka".encode("iso-8859-2")})
    assert read_documents(tmp_path / "page").terms.tolist() == ["łąka"]
    assert read_documents(tmp_path / "text", encoding="iso-8859-2").terms.tolist() == ["łąka"]


def test_a_combining_accent_is_the_same_letter(tmp_path):
    write(tmp_path, {"a.txt": "café cafe\N{COMBINING ACUTE ACCENT}"})
    assert read_documents(tmp_path).counts.toarray().tolist() == [[2]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "cats", "b.txt": "", "c.html": "<p>the 42</p>"}, r"in 'b\.txt', 'c\.html'"),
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
