"""The main path, Back, printing and the keyboard, in a real Firefox, through WebDriver BiDi."""

import base64
import json
import os
import shutil
import subprocess

import pypdfium2
import pytest
from websockets.sync.client import connect

from benchmarks.web import running_server
from tests.conftest import FIXTURES, KNOWN, run_json, until
from tests.test_browser_results import JOURNEYS, PHONE, User

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH")

QUESTIONED, WALKING = FIXTURES / "essay" / "essay.docx", KNOWN / "walking.txt"
SWITCHED_OFF = [
    "app.normandy.enabled",
    "app.update.auto",
    "browser.download.alwaysOpenPanel",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "dom.push.connection.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "toolkit.telemetry.enabled",
]
# With no name look-ups and no proxy, only the test's server can be reached.
PREFERENCES = dict.fromkeys(SWITCHED_OFF, False) | {
    "app.update.disabledForTesting": True,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006"}


class Tab:
    def __init__(self, connection):
        self.connection, self.sent = connection, 0
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.sent += 1
        self.connection.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        answer = json.loads(self.connection.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def do(self, method, **params):
        return self.send(method, context=self.context, **params)

    def evaluate(self, script):
        answer = self.send("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def element(self, selector):
        return {"sharedId": until(lambda: self.evaluate(f"document.querySelector('{selector}')").get("sharedId"))}

    def click(self, selector):
        self.element(selector)
        self.evaluate(f"document.querySelector('{selector}').click()")

    def key(self, name):
        strokes = [{"type": stroke, "value": KEYS.get(name, name)} for stroke in ("keyDown", "keyUp")]
        self.do("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def go(self, url):
        self.do("browsingContext.navigate", url=url, wait="complete")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--remote-debugging-port", "0", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}) as process:
        try:
            with running_server() as address:
                record = profile / "WebDriverBiDiServer.json"
                port = json.loads(until(lambda: record.exists() and record.read_text()))["ws_port"]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as connection:
                    yield Tab(connection), address
        finally:
            process.terminate()


def weigh(tab):
    """The report's log10 ratio."""
    for role, file in (("questioned", QUESTIONED), ("known", WALKING)):
        tab.do("input.setFiles", element=tab.element(f"[data-role={role}] input[multiple]"), files=[str(file)])
        tab.element(f"[data-role={role}] .listing li")
    tab.click("#run")
    shown = """document.querySelector("#error").textContent
        || document.querySelector("iframe").contentDocument.querySelector("#ratio")?.dataset.log10"""
    return float(until(lambda: tab.evaluate(shown).get("value")))


def test_a_case_is_weighed_and_printed_whole_without_the_form(site):
    tab, address = site
    tab.go(address)
    assert weigh(tab) == pytest.approx(run_json("verify", QUESTIONED, WALKING)["log10_lr"])
    pages = pypdfium2.PdfDocument(base64.b64decode(tab.do("browsingContext.print")["data"]))
    printed = ["".join(page.get_textpage().get_text_range().split()) for page in pages]
    assert "Authorshipreport" in printed[0]
    assert "".join(WALKING.read_text().split()[-4:]) in printed[-1]
    assert not any(label in page for page in printed for label in ("Choosefiles", "Downloadthereport"))


@pytest.mark.parametrize("journey", JOURNEYS)
def test_a_user(site, journey):
    tab, address = site
    tab.go(address)
    tab.do("browsingContext.setViewport", viewport=PHONE)
    journey(User(lambda script: tab.evaluate(script).get("value"), tab.key))


def test_back_gives_a_form_that_matches_its_question(site):
    tab, address = site
    tab.go(address)
    tab.click("[name=job][value=attribute]")
    tab.go(f"{address}page.css")
    tab.do("browsingContext.traverseHistory", delta=-1)
    tab.element("[name=job]:checked")
    job = tab.evaluate("document.querySelector('[name=job]:checked').value")["value"]
    for role, its_job in (("candidates", "attribute"), ("known", "verify")):
        shown = tab.evaluate(f"!!document.querySelector('[data-role={role}]')?.checkVisibility()")["value"]
        assert shown == (job == its_job)
    tab.click("[name=job][value=verify]")
    assert weigh(tab) == pytest.approx(run_json("verify", QUESTIONED, WALKING)["log10_lr"])
