"""A mark book's row is a pupil, and not a path: whose files are whose, and what a second marking may change."""

import random
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.cli.test_class import MARK, hand_in, marks
from tests.cli.test_marking import Pupil, rows_of, solved

COMMENT = 18  # a column


def mark(cli, files):
    return cli(f"check {files} --task set.xlsx --report marks.xlsx")[2]


def comment_on_all():
    """Return each pupil's name, number solved and comment."""
    book = openpyxl.load_workbook("marks.xlsx")
    for row in range(6, 6 + len(marks())):
        book["Marks"].cell(row, COMMENT, f"note {row}")
    before = [(row[0], row[2], f"note {number}") for number, row in enumerate(marks(), 6)]
    book.save("marks.xlsx")
    return before


def rows():
    return [(row[0], row.count("Solved"), row[COMMENT - 1] if len(row) >= COMMENT else None) for row in marks()]


def save(pupil, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pupil.saves(name)


@pytest.mark.parametrize("names", [("Ada", "Bob", "Cy"), (None, None, None)])
def test_comments_stay_with_their_pupils_when_a_download_numbers_the_files_anew(cli, to_fill, names):
    hand_in(solved(to_fill, names[0]), "set.xlsx")
    hand_in(solved(to_fill[:1], names[1]), "set (1).xlsx")
    cli(MARK)
    before = comment_on_all()
    Path("returned/set (1).xlsx").rename("returned/set (2).xlsx")
    Path("returned/set.xlsx").rename("returned/set (1).xlsx")
    hand_in(solved(to_fill[:2], names[2]), "set.xlsx")
    assert "has 1 new pupil" in cli(MARK)[2]
    assert {row for row in rows() if row[2]} == set(before)
    assert {row[1]: row[2] for row in marks()} == {"set (1).xlsx": 3, "set (2).xlsx": 1, "set.xlsx": 2}


@pytest.mark.slow
@pytest.mark.parametrize("file", ["set.xlsx", "sam.xlsx", "Sam/set.xlsx"])
@pytest.mark.parametrize("name", [None, "Sam"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_late_folders_file_with_an_earlier_name_gets_a_new_row(cli, to_fill, file, name, is_edited):
    hand_in(solved(to_fill[:1], name), file)
    cli(MARK)
    [before] = comment_on_all() if is_edited else [(*rows()[0][:2], None)]
    save(solved(to_fill, name), f"late/{file}")
    for added in ("1 new pupil", "0 new pupils"):
        assert added in mark(cli, "late")
    assert rows() == [before, (before[0], 3, None)]


def test_next_weeks_task_leaves_an_untouched_book_and_the_one_beside_it(cli, to_fill):
    hand_in(solved(to_fill), "ada.xlsx")
    cli(MARK)
    before = Path("marks.xlsx").read_bytes()
    for seed, book in ((2, "marks-new.xlsx"), (3, "marks-new2.xlsx")):
        cli(f"puzzle other.xlsx --size 6 --seed {seed} --force")
        messages = cli(MARK.replace("set.xlsx", "other.xlsx"))[2]
        assert f"Wrote {book}." in messages
        assert messages.endswith("1 answer did not fit the task. Is other.xlsx what you handed out?\n")
    assert Path("marks.xlsx").read_bytes() == before


def test_a_changed_file_that_could_be_anybodys_leaves_the_book_alone(cli, to_fill):
    for number in (1, 2):
        hand_in(solved(to_fill[:number]), f"set ({number}).xlsx")
    cli(MARK)
    before = Path("marks.xlsx").read_bytes()
    hand_in(solved(to_fill), "set (1).xlsx")
    assert "not certain whether set (1).xlsx has a row" in cli(MARK)[2]
    assert (Path("marks.xlsx").read_bytes(), len(marks("marks-new.xlsx"))) == (before, 2)


@pytest.mark.parametrize("file", ["ada.xlsx", "Ada/set.xlsx"])
def test_a_damaged_or_worse_file_leaves_the_good_marks(cli, to_fill, file):
    hand_in(solved(to_fill[:2]), file)
    hand_in(solved(to_fill[:1]), file.replace("da", "l"))
    cli(MARK)
    before = marks()
    Path("returned", file).write_bytes(Path("returned", file).read_bytes()[:900])
    assert "better marks stay" in cli(MARK)[2]
    assert marks() == before
    hand_in(solved([[], [], to_fill[2]]), file)
    cli(MARK)
    assert marks()[0][2] == 3


def as_csv(pupil, sheet, name, typed=""):
    cells = pupil.sheets[sheet]["C10:H15"]
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(typed + "".join(",".join(str(one.value or ".") for one in row) + "\n" for row in cells))


def test_versions_and_a_file_for_each_puzzle_make_one_row_and_the_best_counts(cli, to_fill):
    for version, count in ((1, 2), (2, 1)):
        hand_in(solved(to_fill[:count]), f"Ada/Tours/Version {version}/set.xlsx")
    hand_in(solved([]), "Bob/Tours/Version 1/set.xlsx")
    for sheet in range(3):
        as_csv(solved(to_fill), sheet, f"returned/Cy/{sheet}.csv")
        as_csv(solved(to_fill), sheet, f"returned/Di-Puzzle {sheet + 1}.csv")
        as_csv(solved(to_fill), sheet, f"returned/{sheet}.csv", "Name: Ed\n")
    assert cli(MARK)[2].endswith("Marked 5 pupils: 3 solved every board.\n")
    assert [row[:2] for row in rows()] == [("Ada", 2), ("Bob", 0), ("Cy", 3), ("Di", 3), ("Ed", 3)]


def test_a_row_shows_both_names_where_the_typed_one_is_not_the_folders(cli, to_fill):
    for folder, typed in (("Ada", "Bob"), ("Sam Jones", "Sam"), ("Sam Smith", "Sam"), ("Zoe Roy", "zoe")):
        hand_in(solved(to_fill, typed), f"{folder}/set.xlsx")
    cli(MARK)
    names = ["Ada (typed: Bob)", "Sam Jones (typed: Sam)", "Sam Smith (typed: Sam)", "Zoe Roy (typed: zoe)"]
    assert [row[0] for row in marks()] == names
    assert [row[0] for row in rows_of("marks.xlsx", "Faults", 2)] == names[:3]


@pytest.mark.parametrize("others", [[], ["7B/three.xlsx"], ["three.xlsx"]])
def test_a_classs_folder_is_no_pupil(cli, to_fill, others):
    for file in ("7A/one.xlsx", "7A/two.xlsx", *others):
        hand_in(solved(to_fill), file)
    cli(MARK)
    assert {row[0] for row in marks()} == {"one", "two", *(Path(file).stem for file in others)}


@pytest.mark.parametrize("layout", ["{}.{}", "{}/work.{}"])
def test_a_pdf_gets_a_row_that_says_so_and_a_pupils_archive_is_marked(cli, to_fill, layout):
    hand_in(solved(to_fill[:1]), layout.format("Ada", "xlsx"))
    save(solved(to_fill[:2]), "packed/set.xlsx")
    for name, suffix in (("Bob", "pdf"), ("Cy", "zip")):
        Path("returned", layout.format(name, suffix)).parent.mkdir(exist_ok=True)
    Path("returned", layout.format("Bob", "pdf")).write_bytes(b"%PDF-1.4\0\xff")
    shutil.move(shutil.make_archive("it", "zip", "packed"), Path("returned", layout.format("Cy", "zip")))
    Path("returned/set.pdf").write_bytes(b"%PDF-1.4\0\xff")
    mark(cli, shutil.make_archive("class", "zip", "returned"))
    assert [row[:3:2] + row[4:5] for row in marks()] == [
        ("Ada", 1, "Solved"),
        ("Bob", 0, "Unreadable"),
        ("Cy", 2, "Solved"),
    ]
    assert "in place of a .pdf file" in rows_of("marks.xlsx", "Faults", 2)[0][4]


@pytest.mark.parametrize(("typed", "folder", "name"), [("Cy", "late", "Cy"), (None, "Cy", "Cy")])
def test_a_folder_beside_the_class_is_not_held_against_a_typed_name(cli, to_fill, typed, folder, name):
    for pupil in ("Ada", "Bob"):
        hand_in(solved(to_fill, pupil), f"{pupil}/set.xlsx")
    save(solved(to_fill[:1], typed), f"{folder}/set.xlsx")
    mark(cli, f"returned {folder}")
    assert [row[0] for row in marks()] == ["Ada", "Bob", name]


def test_an_absent_pupils_file_in_another_folder_leaves_the_book_alone(cli, to_fill):
    for pupil, boards in (("Ada", 3), ("Bob", 1)):
        hand_in(solved(to_fill[:boards], None), f"{pupil}/set.xlsx")
    cli(MARK)
    shutil.copytree("returned/Ada", "late/Cy")
    assert "it is not certain whether Cy/set.xlsx has a row there" in mark(cli, "late")
    assert [row[0] for row in marks()] == ["Ada", "Bob"]


def test_files_with_a_comma_in_their_names_are_flagged_too(cli, to_fill):
    for file in ("Roy, A.xlsx", "Roy, B.xlsx"):
        hand_in(solved(to_fill, "Roy"), file)
    status, output, messages = cli(MARK)
    assert (status, output.count(". Solved.\n"), "2 answers have the name Roy" in messages) == (0, 6, True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_class_that_is_renamed_zipped_split_and_reordered_keeps_its_rows(cli, to_fill, seed):
    source = random.Random(seed)
    pupils = []
    for number in range(5):
        typed = source.choice([None, f"Pupil {'abcde'[number]}"])
        solved([to_fill[0][: 3 + number]], typed).saves(f"{number}.xlsx")
        pupils.append(number)

    def download(folder, numbers):
        layout = source.choice(["set ({n}).xlsx", "Pupil {who}/set.xlsx", "Pupil {who} - set.xlsx"])
        for place, number in enumerate(source.sample(numbers, len(numbers))):
            path = Path(folder, layout.format(n=place, who="abcde"[number]))
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(f"{number}.xlsx", path)
        return shutil.make_archive(folder, "zip", folder) if source.random() < 0.5 else folder

    mark(cli, download("first", pupils[:4]))
    comment_on_all()
    before = {row[5]: (row[0], row[COMMENT - 1]) for row in marks()}
    source.shuffle(pupils)
    cut = source.randint(1, 4)
    parts = [download("one", pupils[:cut]), download("two", pupils[cut:])]
    for files in [*source.choice([parts, []]), " ".join(parts)]:
        mark(cli, files)
    after = {row[5]: (row[0], row[COMMENT - 1]) for row in marks()}
    assert (len(marks()), sorted(after), after.items() > before.items()) == (5, [3, 4, 5, 6, 7], True)


def test_a_book_with_excels_sparklines_is_left_alone(cli, to_fill):
    hand_in(solved(to_fill), "ada.xlsx")
    cli(MARK)
    with zipfile.ZipFile("marks.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sparklines = b'<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"/></extLst></worksheet>'
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b"</worksheet>", sparklines)
    with zipfile.ZipFile("marks.xlsx", "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    before = Path("marks.xlsx").read_bytes()
    hand_in(solved(to_fill[:1]), "bob.xlsx")
    assert "it holds rules or formats that would be lost" in cli(MARK)[2]
    assert (Path("marks.xlsx").read_bytes(), len(marks("marks-new.xlsx"))) == (before, 2)


def test_a_book_that_has_a_pupil_in_two_rows_is_left_alone(cli, to_fill):
    hand_in(solved(to_fill[:1], "Ada"), "ada.xlsx")
    cli(MARK)
    book = openpyxl.load_workbook("marks.xlsx")
    book["Marks"].append([cell.value for cell in book["Marks"][6][:2]])
    book.save("marks.xlsx")
    assert "Left marks.xlsx as it is, since it has ada.xlsx in more than one row." in cli(MARK)[2]


def test_a_better_answer_that_is_still_wrong_gets_its_new_fault_listed(cli, to_fill):
    (_, square), *rest = to_fill[0]
    hand_in(Pupil("set.xlsx", "Ada").types(0, [(99, square)]), "ada.xlsx")
    cli(MARK)
    hand_in(Pupil("set.xlsx", "Ada").types(0, [("x", square), *rest]), "ada.xlsx")
    cli(MARK)
    faults = rows_of("marks.xlsx", "Faults", 2)
    assert [row[3] for row in faults] == ["Earlier answer", "Mistakes"]
    assert "'x'" in faults[1][4]


def test_namesakes_with_no_typed_name_are_named_in_the_warning(cli, to_fill):
    save(solved(to_fill), "one/sam.xlsx")
    save(solved(to_fill[:1]), "two/sam.xlsx")
    for folder in ("one", "two"):
        save(solved(to_fill[:2], folder), f"{folder}/other.xlsx")
        save(solved(to_fill[:2], folder * 2), f"{folder}/third.xlsx")
    assert "2 answers have the name sam:" in mark(cli, "one two")
