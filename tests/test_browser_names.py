"""Names, papers and unusable files on the page: in Chromium and Firefox, by keyboard and at a phone's width."""

import json

import pytest

from tests import test_browser, test_firefox
from tests.conftest import KNOWN, OTHER, SAME, until
from tests.writers import text_by

chromium_site, firefox_site = test_browser.site, test_firefox.site
PHONE = {"width": 360, "height": 740}
# The page is left as it is, but for a note of each job that it sends and the answer that it gets.
LISTEN = """{
  const send = fetch;
  window.fetch = async (route, options) => {
    const response = await send(route, options);
    if (options?.method === "POST" && route !== "api/files") window.answer = await response.clone().json();
    return response;
  };
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
  addEventListener("error", (event) => { window.fault = event.message; });
}"""

# WebDriver cannot give Firefox a folder, so this gives the field the files that it would get from one.
CHOOSE_FOLDER = """(input, files) => {
  const chosen = new DataTransfer();
  for (const [value, text] of files) {
    chosen.items.add(Object.defineProperty(new File([text], value.split("/")[1]), "webkitRelativePath", { value }));
  }
  input.files = chosen.files;
  input.dispatchEvent(new Event("change"));
}"""


class User:
    """Someone who only presses keys, and picks files in the browser's own dialogue."""

    def text(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map((each) => each.innerText).join(' | ')")

    def sees(self, selector, words):
        until(lambda: words in self.text(selector))

    def tab_to(self, selector):
        """From just before it, so that a control that the Tab key passes over is missed."""
        until(lambda: self.value(f"!!document.querySelector({selector!r})?.checkVisibility()"))
        self.value(f"document.querySelector({selector!r}).focus()")
        self.keys("Shift+Tab", "Tab")
        assert self.value(f"document.activeElement.matches({selector!r})")

    def select(self, selector, value):
        self.tab_to(selector)
        values = self.value("[...document.activeElement.options].map((option) => option.value)")
        self.keys("Home", *["ArrowDown"] * values.index(value))

    def activate(self, selector):
        self.tab_to(selector)
        self.keys("Enter")

    def ask(self, job):
        self.tab_to("[name=job]:checked")
        while self.value("document.activeElement.value") != job:
            self.keys("ArrowDown")

    def add(self, role, *paths):
        self.pick(f"[data-role='{role}'] input[{'webkitdirectory' if paths[0].is_dir() else 'multiple'}]", paths)

    def weigh(self):
        """The answer, or the message of a refusal."""
        self.value("window.answer = null")
        self.activate("#run")
        until(lambda: self.value("document.querySelector('#progress').hidden"))
        return self.text("#error:not([hidden])") or self.value("answer")


class InChromium(User):
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.set_viewport_size(PHONE)
        self.page.goto(address)
        self.value, self.close = self.page.evaluate, self.page.close

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, selector, paths):
        self.page.locator(selector).set_input_files(paths)


class InFirefox(User):
    CODES = (("Tab", "\ue004"), ("Enter", "\ue006"), ("Shift", "\ue008"), ("Home", "\ue011"), ("ArrowDown", "\ue015"))

    def __init__(self, tab, address):
        self.tab = tab
        tab.context = tab.send("browsingContext.create", type="tab")["context"]
        tab.do("browsingContext.setViewport", viewport=PHONE)
        tab.go(address)

    def close(self):
        self.tab.do("browsingContext.close")

    def value(self, script):
        return json.loads(self.tab.evaluate(f"JSON.stringify(({script}) ?? null)")["value"])

    def keys(self, *keys):
        actions = []
        for key in keys:
            held = [dict(self.CODES).get(name, name) for name in key.split("+")]
            actions += [{"type": way, "value": code} for way in ("keyDown", "keyUp") for code in held]
        self.tab.do("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def pick(self, selector, paths):
        element = self.tab.element(selector.replace("'", '"'))
        if paths[0].is_dir():
            files = [[f"{paths[0].name}/{path.name}", path.read_text()] for path in paths[0].iterdir()]
            self.value(f"({CHOOSE_FOLDER})(document.querySelector({selector!r}), {json.dumps(files)})")
        else:
            self.tab.do("input.setFiles", element=element, files=list(map(str, paths)))


@pytest.fixture(params=["chromium", "firefox"])
def user(request):
    kind, program = {"chromium": (InChromium, test_browser.CHROMIUM), "firefox": (InFirefox, test_firefox.FIREFOX)}[
        request.param
    ]
    if not program:
        pytest.skip(f"needs {request.param} on the PATH")
    user = kind(*request.getfixturevalue(f"{request.param}_site"))
    user.value(f"(() => {LISTEN})()")
    # Quit appears last. Until then, Shift+Tab from the first control leaves the page, and Firefox does not come back.
    until(lambda: user.value("document.querySelector('#quit').checkVisibility()"))
    yield user
    fits = user.value("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    fault = user.value("window.fault")
    user.close()
    assert (fits, fault) == (True, None)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def pair(user, role, name, other):
    form = f"[data-role='{role}'] .pairing"
    if not user.value(f"document.querySelector({form!r}).open"):
        user.activate(f"{form} summary")
    user.select(f"{form} label:nth-child(1) select", name)
    user.select(f"{form} label:nth-child(2) select", other)
    user.activate(f"{form} button")


def test_two_folders_of_one_name_stay_apart_until_they_are_paired(user, tmp_path):
    box = "[data-role=candidates]"
    user.ask("attribute")
    for at in range(2):
        write(tmp_path / str(at) / "essays" / "task.txt", "The task that everyone was given.")
        user.add("candidates", write(tmp_path / str(at) / "essays" / f"{at}.txt", text_by(at, 0)).parent)
        user.sees(f"{box} .total", f"{at + 1} author")
    user.sees(box, "essays and essays (2) came with one name, and are listed apart.")
    user.add("candidates", write(tmp_path / "1" / "essays" / "late.txt", text_by(1, 1)).parent)
    user.sees(f"{box} .total", "5 texts")
    user.sees(f"{box} .total", "2 authors")
    pair(user, "candidates", "essays (2)", "essays")
    user.sees(f"{box} .total", "1 author")
    user.activate(f"{box} [aria-label='Remove essays (2)']")
    assert user.text(f"{box} .corrections li") == ""


def test_a_pair_is_listed_holds_for_every_term_is_recorded_and_can_be_undone(user, tmp_path):
    user.ask("screen")
    user.activate("#term")
    for work, (role, names) in enumerate((("texts", "ABC"), ("earlier", "ABX"), ("term 1", "AYX"))):
        user.add(role, *(write(tmp_path / role / f"{n}_essay.txt", text_by(at, work)) for at, n in enumerate(names)))
        user.sees(f"[data-role='{role}'] .total", "3 authors")
    earlier, term = "[data-role=earlier]", "[data-role='term 1']"
    pair(user, "earlier", "X", "C")
    user.sees(f"{earlier} .said", "Paired X with C.")
    user.sees(term, "by C (was X)")
    user.keys("Enter")
    user.sees(f"{earlier} .said", "Choose two names first.")
    pair(user, "earlier", "A", "B")
    user.sees(term, "by B (was A)")
    user.activate(f"{term} [aria-label='Undo the correction of A']")
    user.sees(f"{term} .total", "3 authors")
    user.activate(f"{term} .listing li:nth-child(2) summary")
    user.tab_to(f"{term} [aria-label='Author of Y_essay.txt']")
    user.keys("B", "Enter")
    user.sees(f"{term} .corrections", "Y_essay.txt is taken as the work of B.")
    user.activate(f"{term} .corrections li:last-child button:last-child")
    user.sees(f"{term} .corrections", "Y is taken as B")
    answer = user.weigh()
    assert {row["author"]: round(row["known_words"] / row["words"]) for row in answer["texts"]} == dict.fromkeys(
        "ABC", 2
    )
    assert all(f"{name} was taken as {other}" in answer["report"] for name, other in ("XC", "YB"))
    assert "A was taken" not in answer["report"]


def test_several_papers_are_not_pooled_unasked_and_a_file_that_stops_the_run_says_so(user, tmp_path):
    box, empty = "[data-role=questioned]", write(tmp_path / "empty.txt", "")
    user.add("known", KNOWN / "walking.txt")
    user.add("questioned", SAME, OTHER, empty)
    user.sees(box, "Nothing can be weighed until it is removed or replaced.")
    assert "skipped" not in user.text(box)
    assert user.weigh().startswith("empty.txt: ")
    user.activate("[aria-label='Remove empty.txt']")
    assert "What should be weighed?" in user.weigh()
    for choice, papers in ((OTHER.name, [OTHER]), ("/", [SAME, OTHER])):
        user.select(f"{box} .papers select", choice)
        assert {each["name"] for each in user.weigh()["exhibits"]} == {f"questioned/{p.name}" for p in papers}
    user.add("questioned", KNOWN / "letters.txt")
    user.sees(box, "There are 3 texts here.")
    assert "What should be weighed?" in user.weigh()
