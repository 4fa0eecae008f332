"""A class file on the page: in Chromium and Firefox, by keyboard and at a phone's width."""

# ruff: noqa: F811

import json

from tests.conftest import run_json, until
from tests.test_browser_names import chromium_site, firefox_site, user  # noqa: F401
from tests.test_class_file import SAVED, hand_in

# It notes what a link would save, since Firefox has no folder for downloads here.
WATCH = """(() => {
  window.asked = 0;
  window.confirm = () => { asked++; return false; };
  HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };
  const address = URL.createObjectURL;
  URL.createObjectURL = (blob) => { blob.text().then((text) => { window.saved = text; }); return address(blob); };
})()"""


def files(folder, task, **choices):
    return sorted(hand_in(folder, task, canvas=True, **choices).iterdir())


def press(user, label, said):
    user.activate(f'#roll [aria-label^="{label}"]')
    user.sees("#done", said)


def save(user, path):
    user.value("window.saved = null")
    user.activate("#save")
    path.write_text(until(lambda: user.value("window.saved")))
    return path


def test_a_class_is_started_corrected_saved_and_read_by_the_command(user, tmp_path):
    user.value(WATCH)
    user.ask("screen")
    user.tab_to("#class-name")
    user.keys(*"9/b", "Enter")
    user.sees("#done", "first assignment")
    user.add("texts", *files(tmp_path, 1))
    user.sees("[data-role=texts] .total", "6 authors")
    user.tab_to("#assignment")
    user.keys(*"one")
    assert user.weigh()["class"]["assignments"] == ["one"]
    user.sees("#unsaved", "not saved")
    assert user.text("[data-role=texts] .listing") == "" and "class_file" not in user.value("window.saved")

    user.activate("#roll > details > summary")
    user.activate('[data-key="student weili"] > summary')
    user.tab_to('[data-key="student weili"] > .fields input')
    user.keys(*"Li", "Enter")
    user.sees("#done", "weili is now taken as Li")
    user.activate("#close")
    assert user.value("asked") == 1
    saved = run_json("class", save(user, tmp_path / "saved"))
    assert (saved["name"], saved["same"], len(saved["students"])) == ("9/b", {"weili": "Li"}, 6)
    assert user.value("savedAs").startswith("9-b 2") and user.value("document.querySelector('#unsaved').hidden")


def test_next_week_names_are_matched_and_a_flag_is_decided(user, tmp_path):
    user.value(WATCH)
    user.ask("screen")
    (other := tmp_path / "marks.samehand-class").write_text("name,mark")
    user.pick("#class input[type=file]", [other])
    user.sees("#error", "marks.samehand-class: is damaged, or is not")
    user.pick("#class input[type=file]", [SAVED.resolve()])
    user.sees("#class-title", "9b: 7 students, 4 assignments")
    user.add("texts", *files(tmp_path, 5, swapped=["José García"]))
    user.tab_to("#assignment")
    user.keys(*"five")
    assert {text["author"] for text in user.weigh()["texts"]} == {"Li Wei", "mullerkai"}
    press(user, "Two students: oneiltom", "kept apart")
    press(user, "Yes to all", "Flagged: five/garcajos")
    user.activate('[data-key="student José García"] > summary')
    press(user, "Accept: five/garcajos", "counts as known writing")
    user.activate("#undo")
    user.sees('[data-key="student José García"]', "not known writing until accepted")
    press(user, "Remove the student: José", "Removed José García")
    user.select("#kept", "five")
    user.value("window.answer = null")
    user.activate("#review")
    until(lambda: user.value("answer && document.querySelector('#progress').hidden"))
    assert len(user.value("answer.texts")) == 4
    assert "garcajos" not in json.dumps(json.loads(save(user, tmp_path / "saved").read_text()))
