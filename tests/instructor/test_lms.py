"""From an LMS's download to the files that it imports, for made-up classes."""

import re
import shutil
import zipfile

import nbformat
import pytest

from courselib.instructor.grading import batch
from courselib.instructor.lms import download
from tests.support.homework import (
    TEMPLATES,
    contents,
    feedback,
    hand_in_quiz,
    homework,
    quiz_by,
    refusal,
    regrade,
    rows_of,
    type_into,
)
from tests.support.lms import Canvas, Moodle, read_csv, write_csv, write_zip

both = pytest.mark.parametrize("system", [Canvas, Moodle])


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "course")


@pytest.fixture
def work(released):
    return lambda student, **answers: nbformat.writes(quiz_by(released, student, **answers))


@pytest.fixture
def collect(course, tmp_path, capsys):
    def run(lms, files, *options, status=0, delimiter=","):
        roster = write_csv(tmp_path / "roster.csv", lms.lines, delimiter)
        path = write_zip(tmp_path / "download.zip", files) if isinstance(files, dict) else files
        capsys.readouterr()
        assert homework("collect", course, "quiz", path, "--roster", roster, *options) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def export(course, capsys):
    def run(*options):
        capsys.readouterr()
        assert homework("export", course, "quiz", *options) == 0
        return read_csv(course / "export/quiz/grades.csv"), capsys.readouterr().out

    return run


@pytest.fixture
def quickly(monkeypatch):
    """In place of autograding, give 6 points to any notebook."""

    def run(course, submission):
        folder = submission.folder(course, "autograded")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(submission.notebooks["quiz.ipynb"], folder / "quiz.ipynb")
        with course.gradebook() as gradebook:
            gradebook.update_or_create_student(submission.student)
            gradebook.update_or_create_submission("quiz", submission.student)
            gradebook.find_grade("test", "quiz", "quiz", submission.student).auto_score = 6
            gradebook.db.commit()

    monkeypatch.setattr(batch, "_run", run)


def filed(course):
    found = contents(course / "submitted")
    return {path.parts[-3]: content.decode() for path, content in found.items()}


@pytest.mark.slow
@both
def test_a_class_of_sixty_from_download_to_upload(system, course, work, collect, export, quickly):
    lms, texts = system(60), {f"s{n:03}": work(f"s{n:03}") for n in range(1, 58)}
    names = {2: "my_12_34_final (2).ipynb", 3: "quiz.ipynb.json", 4: "作业.txt", 5: "../../x.ipynb"}
    files = {lms.file(n, names.get(n, "quiz.ipynb")): texts[f"s{n:03}"] for n in range(1, 56)}
    files[lms.late_file(56)] = texts["s056"]
    files[lms.file(57, "quiz-10.ipynb", attempt=1)] = texts["s057"]
    files[lms.file(57, "quiz-9.ipynb")] = work("s057", why="A draft.")
    files |= {lms.file(58, "quiz.pdf"): "%PDF", lms.file(1, "timestamp.txt"): "2001-01-01"}
    files |= {"notes.txt": "", system(70).file(70): work("s070"), f"__MACOSX/._{lms.file(1)}": ""}
    column = lms.lines[0].index(lms.grade)
    lms.line(59)[column], lms.line(1)[column] = "7.00", "1.00"

    said = collect(lms, files)
    assert filed(course) == texts
    assert re.search(r"s057: took .*quiz-10.ipynb, and set aside .*quiz-9.ipynb", said)
    assert "as late: s056" in said and "No notebook from 's058', 's059', 's060'\n" in said
    assert said.count("Not placed") == 2 and "Not placed: notes.txt" in said
    assert len(contents(course / "backups/submitted")) == 3

    given = [(57, "quiz-10.ipynb", 1), (57, "quiz-9.ipynb"), (58, "quiz.pdf")]
    latest, draft, printed = (lms.file(*each).rpartition("/")[2] for each in given)
    assert f"s058: no notebook was handed in, only {printed}" in said
    grades = regrade(course)
    assert list(grades) == [f"s{n:03}" for n in range(1, 61)]
    assert {student: each for student, each in grades.items() if each != ("6", "")} == {
        "s056": ("6", f"{system.__name__} marks it as late"),
        "s057": ("6", f"took {latest}, and not {draft}"),
        "s058": ("", f"no notebook was handed in, only {printed}"),
        **dict.fromkeys(["s059", "s060"], ("", "no notebook was handed in")),
    }

    type_into(course / "marks.csv", "s002", mark="3.5", comment="Nearly.")
    type_into(course / "grades.csv", "s058", score="0")
    lines, said = export()
    assert "56 written answers still unmarked" in said and "s001 (1.00 by 6)" in said
    expected = dict.fromkeys(range(1, 58), "6.00") | {2: "9.50", 58: "0.00"}
    for n, grade in expected.items():
        lms.line(n)[column] = grade
    if system is Moodle:
        # Without the comments, which the worksheet flattens, and the rows with no new grade.
        assert lines == [line[:7] + line[8:9] for line in [lms.lines[0], *map(lms.line, expected)]]
        assert "Upload grades.csv first" in said and "Allow updating records" in said
        assert "Moodle imports no 0 over an empty grade, so type it in there yourself: s058" in said
        name = r"[^_]+_(\d+)_assignsubmission_file_/quiz\.html"
    else:  # without the other assignment, and the rows that would be sent back unchanged
        kept = [lms.lines[0], lms.lines[2], *map(lms.line, expected)]
        assert lines == [line[:5] + line[6:] for line in kept]
        name = r"[^_\d]+_(\d+)_(\d+)_quiz_feedback\.html"
    with zipfile.ZipFile(course / "export/quiz/feedback.zip") as pages:
        assert len(pages.namelist()) == 57
        for member in pages.namelist():
            numbers = re.fullmatch(name, member).groups()
            assert f"for s{int(numbers[0]) % 100:03}" in pages.read(member).decode()
            assert any(f"_{'_'.join(numbers)}_" in each for each in files)


@both
def test_a_later_download_loses_nothing_and_an_earlier_one_undoes_nothing(
    system, course, work, collect
):
    lms = system(4)
    first = {lms.file(n): work(f"s{n:03}") for n in (1, 2, 3)}
    second = {
        lms.file(1, attempt=1): work("s001", why="Better."),
        lms.file(2, attempt=1): "{corrupt",
        lms.file(4): work("s004"),
    }
    collect(lms, first)
    earlier, said = filed(course), collect(lms, second)
    now = earlier | {"s001": second[lms.file(1, attempt=1)], "s004": second[lms.file(4)]}
    assert filed(course) == now and "s002: kept the quiz.ipynb filed earlier" in said
    assert set(contents(course / "backups/submitted").values()) == {
        earlier["s001"].encode(),
        b"{corrupt",
    }
    assert "s001: kept the quiz.ipynb filed earlier" in collect(lms, first)
    assert filed(course) == now


@both
def test_an_unpacked_download_is_collected_and_never_graded_as_students(
    system, course, work, collect, tmp_path, capsys
):
    lms, text = system(2), work("s001")
    inner = write_zip(tmp_path / "inner.zip", {"work/quiz.ipynb": text}).read_bytes()
    archive = write_zip(tmp_path / "all.zip", {lms.file(1, "work.zip"): inner})
    shutil.unpack_archive(archive, course / "submitted")
    assert regrade(course) == {} and "`courselib homework collect`" in capsys.readouterr().out
    collect(lms, course / "submitted")
    assert (course / "submitted/s001/quiz/quiz.ipynb").read_text(encoding="utf-8") == text


def test_nothing_is_read_through_a_link_or_written_outside_the_course(
    course, work, collect, tmp_path
):
    lms, folder = Canvas(3), tmp_path / "unpacked"
    lms.line(1)[3], lms.line(3)[3] = "../../outside", "S002"
    folder.mkdir()
    (folder / lms.file(1)).write_text(work("u1"), encoding="utf-8")
    (folder / lms.file(2)).symlink_to(course / "source/quiz/quiz.ipynb")
    (folder / lms.file(3)).write_text(work("u3"), encoding="utf-8")
    assert "it is a link" in collect(lms, folder)
    assert sorted(filed(course)) == ["u1", "u3"]
    assert {path.name for path in tmp_path.iterdir()} == {"course", "roster.csv", "unpacked"}


def test_a_mistaken_download_is_refused_untouched(course, work, collect, tmp_path, monkeypatch):
    canvas, moodle, text = Canvas(2), Moodle(2), work("s001")
    other = course / "source/hw1_similarity/hw1_similarity.ipynb"
    other.parent.mkdir()
    shutil.copy(TEMPLATES["hw1_similarity"], other)
    before, files = contents(course), {canvas.file(1): text}
    assert "for the same assignment?" in collect(moodle, files, status=2)
    assert "group's" in collect(moodle, {"Team A_501_assignsubmission_file/q": text}, status=2)
    assert "anonymous" in collect(canvas, {"anon_a1B2c_9001_quiz.ipynb": text}, status=2)
    wrong = {canvas.file(n): other.read_bytes() for n in (1, 2)}
    assert "holds hw1_similarity, not quiz" in collect(canvas, wrong, status=2)
    assert "has no column 'Login'" in collect(canvas, files, "--id", "Login", status=2)
    assert "not a whole zip" in collect(canvas, tmp_path / "roster.csv", status=2)
    canvas.lines = [["name", "mark"], ["Zoë", "3"]]
    assert "neither a Canvas gradebook" in collect(canvas, files, status=2)
    monkeypatch.setattr(download, "MOST_BYTES", 1000)
    monkeypatch.delattr(download.Member, "read")
    assert "too large" in collect(moodle, files, status=2)
    assert contents(course) == before


def test_folders_follow_the_id_column(course, work, collect, quickly):
    lms = Canvas(2)
    hand_in_quiz(course, "U2")
    files = {lms.file(1): work("s001")}
    assert "filed by SIS User ID" in collect(lms, files)
    assert sorted(filed(course)) == ["U2", "u1"]
    collect(lms, files, "--id", "sis login id")
    assert sorted(filed(course)) == ["s001", "s002"]
    regrade(course)
    assert "cannot become" in collect(lms, files, "--id", "ID", status=2)


@pytest.mark.slow
def test_any_of_a_students_own_ids_gives_the_data_that_they_saw(course, work, collect):
    lms = Moodle(3)
    typed = {1: " U1@Example.edu", 2: "u1@example.edu", 3: "u3@example.ed"}
    collect(lms, {lms.file(n): work(each) for n, each in typed.items()})
    grades = regrade(course)
    assert grades["s001"] == ("6", "") and grades["s002"][0] == "0"
    assert grades["s003"][0] == "6" and "'u3@example.ed', which is not on the" in grades["s003"][1]
    assert "done under the id 'u1@example.edu'" in grades["s002"][1]
    assert '"data_of": "U1@Example.edu"' in (course / "autograded/s001/quiz/quiz.ipynb").read_text(
        "utf-8"
    )

    collect(lms, {lms.file(1): work(typed[1])}, "--any-id")
    grades = regrade(course)
    assert grades["s002"] == ("6", "typed the same id as s001")


@pytest.mark.parametrize("maximum", ["100,00", "100", "100,000"])
def test_a_worksheet_in_another_language_and_on_another_scale(
    maximum, course, work, collect, export, quickly
):
    lms = Moodle(3)
    lms.lines[0] = "ID,Name,E-Mail,Matrikel,Stand,Bewertung,Bestwertung,Änderbar,Am,Text".split(",")  # noqa: SIM905
    for line in lms.lines[1:]:
        line[0], line[6] = line[0].replace("Participant ", "Teilnehmer/in"), maximum
    lms.line(2)[8] = "Montag, 5. Januar 2026, 10:15"
    collect(lms, {lms.file(1): work("s001")}, "--id", "Matrikel", delimiter=";")
    regrade(course)
    type_into(course / "grades.csv", "s002", score="11")
    lines, said = export()
    assert [line[5].replace(".", ",") for line in lines] == ["Bewertung", "60,00", "110,00"]
    assert lines[0][5:] == ["Bewertung", "Bestwertung", "Am"]
    assert "scaled to Moodle's maximum of 100" in said and "Moodle will skip it: s002" in said


def test_canvas_keeps_the_excused_and_asks_which_column(
    course, work, collect, export, quickly, tmp_path, capsys
):
    assert "has no roster yet" in refusal(capsys, "export", course, "quiz")
    lms = Canvas(2)
    lms.lines[0][6] = "Week 3 (77)"
    collect(lms, {lms.file(n): work(f"s{n:03}") for n in (1, 2)})
    assert "grade` first" in refusal(capsys, "export", course, "quiz", "--column", "week 3")
    regrade(course)
    assert "'Essay (76)', 'Week 3 (77)'" in refusal(capsys, "export", course, "quiz")
    assert [line[5] for line in export("--column", "week 3")[0][2:]] == ["6.00", "6.00"]
    lms.line(2)[6] = "EX"
    lines, said = export("--roster", write_csv(tmp_path / "newer.csv", lms.lines))
    assert [line[5] for line in lines[2:]] == ["6.00"] and "Left as EX: s002" in said


def test_work_that_could_not_be_graded_is_exported_with_its_reason(course, collect, export):
    lms = Canvas(1)
    collect(lms, {lms.file(1): "{corrupt"})
    regrade(course)
    lines, said = export()
    assert len(lines) == 2 and "No score, so Canvas keeps what it has: s001" in said
    assert "is corrupt" in rows_of(course / "grades.csv")["s001"]["problem"]
    assert "is corrupt" in feedback(course, "s001")


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_uploads_in_moodle_the_one_not_renamed_is_taken_and_named(
    order, course, work, collect, quickly
):
    lms, texts = Moodle(3), {"quiz.ipynb": work("s003"), "quiz_old.ipynb": work("s003", k=0)}
    collect(lms, {lms.file(3, name): texts[name] for name in list(texts)[::order]})
    assert filed(course) == {"s003": texts["quiz.ipynb"]}
    assert regrade(course)["s003"] == ("6", "took quiz.ipynb, and not quiz_old.ipynb")
    collect(lms, {lms.file(3): work("s003", why="The last word.")})
    assert regrade(course)["s003"] == ("6", "")


def test_a_name_that_lost_its_punctuation_in_moodles_zip_is_placed(course, work, collect):
    named, anonymous, text = Moodle(2), Moodle(2), work("s001")
    named.line(1)[1] = "D'Arcy O'Neil"
    collect(named, {"DArcy ONeil_501_assignsubmission_file/quiz.ipynb": text})
    assert filed(course) == {"s001": text}
    shutil.rmtree(course / "submitted/s001")
    shutil.rmtree(course / "rosters")
    anonymous.lines = [
        [line[0].replace("Participant ", "Teilnehmer/in"), *line[4:]] for line in anonymous.lines
    ]
    collect(anonymous, {"Teilnehmerin_502_assignsubmission_file/quiz.ipynb": text})
    assert filed(course) == {"Moodle-502": text}


def test_export_warns_of_a_stale_mark_and_a_locked_grade(course, work, collect, export, no_kernel):
    lms = Moodle(2)
    lms.line(2)[7] = "No"
    collect(lms, {lms.file(n): work(f"s{n:03}") for n in (1, 2)})
    regrade(course)
    type_into(course / "marks.csv", "s001", mark="4")
    assert "changed after it was marked" not in export()[1]
    collect(lms, {lms.file(1): work("s001", why="I have changed my mind.")})
    regrade(course)
    said = export()[1]
    assert "Warning: a written answer changed after it was marked; see marks.csv: s001\n" in said
    assert "locked or overridden in Moodle's gradebook, so Moodle will skip it: s002\n" in said


def test_canvas_is_not_sent_a_grade_that_it_has(course, work, collect, export, quickly):
    lms = Canvas(2)
    lms.line(1)[6] = "6.00"
    collect(lms, {lms.file(n): work(f"s{n:03}") for n in (1, 2)})
    regrade(course)
    assert [line[3] for line in export()[0][2:]] == ["s002"]
