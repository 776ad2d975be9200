"""The live site as plain `make site` builds it, with Pyodide left on its makers' CDN."""

import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.live import WAIT, new_reader
from tools.publish.live import pins
from tools.publish.live.build import build_live, released_homework
from tools.publish.live.server import serve
from tools.publish.sources import LESSONS, ROOT

pytestmark = pytest.mark.slow
AWAIT_THE_COPY = """
import asyncio, os, courselib as cl
for _ in range(600):
    await asyncio.sleep(0 if os.path.exists("mine.csv") else 0.2)
print(os.path.exists("mine.csv"))
"""

IS_STORED = """path => {
    jupyterapp.serviceManager.contents.get(path).then(() => (window.isStored = true), () => {});
    return window.isStored;
}"""


def test_the_lessons_are_unchanged(live):
    for lesson in LESSONS:
        assert (live / "files" / lesson.name).read_bytes() == lesson.read_bytes()


def test_no_homework_and_no_part_of_pyodide_is_published(live):
    assert [
        path for pattern in ["hw*", "*.asm.wasm", "numpy*"] for path in live.rglob(pattern)
    ] == []
    with zipfile.ZipFile(next(live.glob("python/courselib-*.whl"))) as wheel:
        assert "courselib/bundled/data/penguins.csv" in wheel.namelist()
        assert [name for name in wheel.namelist() if "notebooks" in name] == []
        assert not any(str(ROOT).encode() + b"/" in wheel.read(name) for name in wheel.namelist())


def test_only_released_homework_is_taken(tmp_path):
    for part in ["source", "release", "submitted"]:
        (tmp_path / part / "hw").mkdir(parents=True)
        (tmp_path / part / "hw" / "hw.ipynb").write_bytes(part.encode())
    assert released_homework(tmp_path) == {"hw.ipynb": b"release"}
    with pytest.raises(ValueError, match="no released homework"):
        released_homework(tmp_path / "source")


def test_a_folder_that_is_not_pyodide_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"has no pyodide\.mjs"):
        build_live(tmp_path / "live", tmp_path)


def test_an_altered_wheel_is_refused(pyodide, tmp_path):
    copy = shutil.copytree(pyodide, tmp_path / "pyodide")
    with (copy / pins.read_lock(copy)["packages"]["six"]["file_name"]).open("ab") as wheel:
        wheel.write(b"\0")
    with pytest.raises(ValueError, match=r"six.* is not the file that Pyodide released"):
        build_live(tmp_path / "live", copy)


def test_the_reader_is_told_when_the_cdn_is_out_of_reach(browser, live):
    with serve(live) as served, new_reader(browser, served, service_workers="block") as reader:
        reader.context.route(f"{pins.CDN}*", lambda route: route.abort())
        reader.page.goto(f"{served.url}/notebooks/index.html?path={LESSONS[0].name}")
        expect(reader.status).to_contain_text("Python did not load", timeout=WAIT)
        expect(reader.page.locator(".jp-Notebook h1")).to_be_visible(timeout=WAIT)


def test_a_lesson_runs_from_a_stand_in_for_the_cdn_over_plain_http(pyodide, browser, live):
    def from_the_folder(route):
        name = route.request.url.removeprefix(pins.CDN)
        route.fulfill(path=pyodide / name, headers={"Access-Control-Allow-Origin": "*"})

    with serve(live) as served, new_reader(browser, served) as reader:
        # As for any http address but the loopback's.
        reader.context.add_init_script("delete Navigator.prototype.serviceWorker")
        reader.context.route(f"{pins.CDN}*", from_the_folder)
        reader.open(served.url, LESSONS[0].name)
        reader.wait_until_ready()
        reader.upload("mine.csv", "x,town\n0,Évry\n2,Évry\n10,b\n14,b\n".encode("cp1252"))
        assert reader.run(AWAIT_THE_COPY) == "True\n"
        own = 't = cl.read_table("mine.csv"); print(float(cl.sse(t[["x"]], t.town)), t.town[0])'
        assert reader.run(own).endswith("\n10.0 Évry\n")  # after the note on its encoding
        assert reader.run('import PIL, pygments; t.to_csv("out.csv"); print("done")') == "done\n"
        reader.page.wait_for_function(IS_STORED, arg="out.csv")
        assert "Évry".encode() in reader.files(r"out\.csv")["out.csv"]
        wheels = [address.lower() for address in reader.outside if address.endswith(".whl")]
        assert sum("pillow" in address for address in wheels) == 1
        assert not any("pygments" in address for address in wheels)  # the site has its own
        assert f"{pins.CDN}pyodide.asm.wasm" in reader.outside
        assert all(address.startswith(pins.CDN) for address in reader.outside)
