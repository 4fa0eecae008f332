import json
import random
import shutil

import pytest

import samehand
from samehand import InputError
from samehand.reading import archives
from tests import writers
from tests.conftest import OTHER, refusal, run, run_json
from tests.test_chats import IOS, TABLE
from tests.test_formats import zipped

TEXTS = {
    ("Ann Émile", "one"): "First, a text; with marks.",
    ("Ann Émile", "two"): 'A "second"\ntext.',
    ("Bo", "one"): "Third.",
}
EXPECTED = {"Ann Émile": ['A "second"\ntext.', "First, a text; with marks."], "Bo": ["Third."]}
LAYOUTS = {
    "one folder an author": lambda author, work: f"{author}/drafts/{work}.TXT",
    "Author_Title files": lambda author, work: f"{author}_{work}_final.txt",
    "Moodle download": lambda author, work: (
        f"{work}/{author}_{len(author) + ord(work[0])}_assignsubmission_file_/my_essay.txt"
    ),
    "Canvas download": lambda author, work: (
        f"{work}/{author}_{'LATE_' * (work == 'two')}{ord(work[0])}_55512_my_essay.txt"
    ),
}


def by_author(path):
    found = samehand.read_corpus(path).by_author()
    return {author: sorted(d.text.replace("\r\n", "\n") for d in documents) for author, documents in found.items()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("form", LAYOUTS)
def test_each_layout_as_a_folder_a_zip_and_a_written_table(tmp_path, form):
    files = {LAYOUTS[form](*key): text for key, text in TEXTS.items()}
    (tmp_path / "all.zip").write_bytes(zipped({f"term 1/{name}": text for name, text in files.items()}))
    for path in (write(tmp_path / "folder", files), tmp_path / "all.zip"):
        assert by_author(path) == EXPECTED
        listing = run_json("corpus", path, "--write", tmp_path / "out" / "list.csv")
        assert listing["form"] == form
        assert all(file["path"].startswith(str(path)) for file in listing["files"])
        assert by_author(tmp_path / "out" / "list.csv") == EXPECTED


def test_a_folder_of_moodle_zips(tmp_path):
    for work in ("one", "two"):
        members = {
            f"{who}_{ord(work[0])}_assignsubmission_file_essay.txt": t for (who, w), t in TEXTS.items() if w == work
        }
        (tmp_path / f"{work}.zip").write_bytes(zipped(members))
    assert by_author(tmp_path) == EXPECTED


def test_doubtful_matches_are_marked(tmp_path):
    names = ["Sam Jones_1", "Sam Jones_2", "Marianne Berg_3", "Mariane Berg_4", "Bo Li_5"]
    listing = run_json("corpus", write(tmp_path, {f"{name}_assignsubmission_file_/a.txt": "Words." for name in names}))
    doubts = {file["author"]: bool(file["doubt"]) for file in listing["files"]}
    assert doubts == {
        "Bo Li": False,
        "Mariane Berg": True,
        "Marianne Berg": True,
        "Sam Jones 1": True,
        "Sam Jones 2": True,
    }


@pytest.mark.parametrize(
    ("header", "separator", "encoding"),
    [
        ("author,text", ",", "utf-8"),
        ("Essays, spring;\r\n;\r\n AUTHOR ;Text", ";", "utf-8-sig"),
        ("sep=;\nAuthor;TEXT;", ";", "cp1252"),
        ("Student\tEssay", "\t", "utf-16"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, header, separator, encoding):
    rows = [separator.join([who, '"' + text.replace('"', '""') + '"']) for (who, _), text in TEXTS.items()]
    (tmp_path / "t.CSV").write_text(f"\r\n{separator}\r\n".join([header, *rows]), encoding, newline="")
    assert by_author(tmp_path / "t.CSV") == EXPECTED


def test_json_lines_and_very_long_cells(tmp_path):
    (tmp_path / "t.jsonl").write_text(
        "\n".join(json.dumps({"Author": who, "text": t}) for (who, _), t in TEXTS.items())
    )
    assert by_author(tmp_path / "t.jsonl") == EXPECTED
    (tmp_path / "t.csv").write_text("author,text\nAnn," + "word " * 100_000)
    assert len(by_author(tmp_path / "t.csv")["Ann"][0]) == 500_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [("author,text\nAnn,one, two\n", "line 2"), ('author,text\nAnn,a\nBo,"b\n', "line 3"), ("a,b\n1,2\n", "no header")],
)
def test_an_ambiguous_table_is_refused(tmp_path, content, cause):
    message = refusal("corpus", write(tmp_path, {"t.csv": content}) / "t.csv")
    assert "t.csv" in message
    assert cause in message


def test_clutter_and_loops_are_skipped_and_named(tmp_path):
    files = {LAYOUTS["one folder an author"](*key): text for key, text in TEXTS.items()}
    write(tmp_path, files | {"Bo/.DS_Store": "x", "Bo/~$draft.docx": "x", "Bo/photo.JPG": "x", "notes.txt": "Mine."})
    (tmp_path / "Bo" / "loop").symlink_to(tmp_path)
    assert by_author(tmp_path) == EXPECTED
    printed = run("corpus", tmp_path).stdout
    assert all(name in printed for name in (".DS_Store", "~$draft.docx", "photo.JPG", "notes.txt", "loop"))


@pytest.mark.parametrize("form", [writers.write_pan, writers.write_pairs])
def test_a_zipped_pan_corpus_is_read_as_it_is(tmp_path, form):
    cases = [samehand.Problem("> Quoted.\n\nReferences\n\n2001", "Known.", same, f"P{same}") for same in (False, True)]
    folder = form(tmp_path / "pan", cases)
    found = samehand.read_corpus(shutil.make_archive(tmp_path / "pan", "zip", tmp_path, folder.name)).problems
    assert [(p.texts, p.same) for p in found] == [(p.texts, p.same) for p in cases]


def test_an_archive_stays_in_its_place_and_within_limits(tmp_path, monkeypatch):
    path = tmp_path / "a.zip"
    path.write_bytes(zipped({"../outside.txt": "Words."}))
    assert "outside" in refusal("corpus", path)
    path.write_bytes(zipped({"list.csv": f"author,path\nAnn,{OTHER}\n"}))
    assert "lies outside the files" in refusal("corpus", path)
    path.write_bytes(zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": "Words."})})}))
    assert "nested" in refusal("corpus", path)
    with pytest.raises(InputError, match="limit"):
        archives.unpack(path, archives.Allowance(size=10))


def test_corpora_too_small_to_use(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "empty" in refusal("train", tmp_path / "empty", "-o", tmp_path / "m")
    two = writers.write_authors(tmp_path / "two", [1, 2], works=1)
    assert "two or more different texts" in refusal("train", two, "-o", tmp_path / "m")


@pytest.mark.parametrize("seed", range(80))
def test_a_damaged_corpus_or_answer_file_gives_our_own_error(tmp_path, seed):
    rng, cases = random.Random(seed), [samehand.Problem("One.", "Two.", n % 2 == 0, f"P{n}") for n in range(4)]
    pan, pairs = writers.write_pan(tmp_path / "pan", cases), writers.write_pairs(tmp_path / "pairs", cases)
    answers = "".join(f'{{"id": "P{n}", "value": 0.{n}}}\n' for n in range(4))
    write(tmp_path, {"pan/contents.json": '{"language": "English"}', "t.csv": TABLE, "answers": answers, "c.txt": IOS})
    (tmp_path / "z.zip").write_bytes(zipped({"Ann/a.txt": "Words.", "Bo/b.txt": "More."}))
    targets = [pan / "truth.txt", pan / "contents.json", *sorted(pairs.iterdir())]
    for target in (*targets, *(tmp_path / name for name in ("t.csv", "answers", "c.txt", "z.zip"))):
        data = bytearray(target.read_bytes())
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 9, 999])] = rng.choice([rng.randbytes(2), b'"', b"\n", b"[" * 9999, b"null"])
        target.write_bytes(data)
    corpora = [pan, pairs, *(tmp_path / name for name in ("t.csv", "c.txt", "z.zip"))]
    readers = [lambda path=path: list(samehand.read_corpus(path).problems) for path in corpora]
    for read in (*readers, lambda: samehand.score(tmp_path / "answers", pairs)):
        try:
            read()
        except InputError as error:
            assert str(tmp_path) in str(error)


def test_chapters_are_read_in_the_order_of_their_numbers(tmp_path):
    for number in (10, 2, 1):
        (tmp_path / f"chapter-{number}.txt").write_text(f"Chapter {number}.")
    assert [document.text for document in samehand.read_texts(tmp_path)] == ["Chapter 1.", "Chapter 2.", "Chapter 10."]
