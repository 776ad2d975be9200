import errno
from pathlib import Path

import pandas as pd
import pytest

import courselib as cl
from courselib.files.writing import write_table


@pytest.fixture
def fill_the_disk(monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr(Path, "write_bytes", write_half)


def test_a_full_disk_leaves_the_earlier_report(tmp_path, fill_the_disk):
    report, path = cl.assess([0, 1, 2, 10, 11, 12], k=2), tmp_path / "report.html"
    report.save(path)
    earlier = path.read_bytes()
    fill_the_disk()
    with pytest.raises(OSError, match=r"No space.*report\.html"):
        report.save(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: earlier}


def test_a_full_disk_leaves_no_half_of_a_table_to_block_the_next(tmp_path, fill_the_disk):
    fill_the_disk()
    with pytest.raises(OSError, match=r"No space.*rows\.csv"):
        write_table(tmp_path / "rows.csv", pd.DataFrame({"x": [1, 2]}))
    assert list(tmp_path.iterdir()) == []
