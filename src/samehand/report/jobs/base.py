"""What every job's report offers, and the parts that their descriptions share."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from samehand.jobs.shared.request import Run
from samehand.report import answer, html, record, wording
from samehand.report.blocks import Blocks, Items, OnPage
from samehand.report.spreadsheet import Sheet

TERMINAL_ROWS = 40
LIMITS = (
    wording.INNOCENT_EXPLANATIONS,
    f"{wording.NOT_UNAIDED} Nor can it rule out deliberate imitation.",
    "It takes on trust that the known texts are by the person they are said to be by.",
)


@dataclass
class Report:
    title: str
    json: dict[str, Any]
    describe: Callable[[], Blocks]
    """The short answer, and then the details."""
    csv: Sheet | None = None
    files: dict[str, Callable[[], str | bytes]] = field(default_factory=dict)
    """What else can be saved, by file name. Each is made only when asked for."""

    def text(self, *, details: bool = False) -> str:
        return answer.text(self.describe(), details=details)

    def html(self) -> str:
        return html.draw(self.title, self.describe())


def left_out(result: Any) -> Items:
    return Items("Left out", wording.left_out_lines(result.files))


def cannot_show(limits: Sequence[str], cautions: Sequence[str] = ()) -> Items:
    about_model = (f"About this model in general, when it verifies: {caution}" for caution in cautions)
    return Items("What this cannot show", [wording.NOT_A_DETECTOR, *limits, *about_model])


def ending(result: Any, limits: Sequence[str] = LIMITS) -> Blocks:
    """For a job that ran a model."""
    run: Run = result.case

    def to_repeat() -> Blocks:
        facts = record.facts(result.model, run.request) | {"Compared with": result.population.description}
        facts |= {role: f"{c.source}; SHA-256 of its texts: {c.digest()}" for role, c in run.corpora.items()}
        return [record.section(facts, result.files)]

    return [cannot_show(limits, run.model.card.cautions), OnPage(to_repeat)]


def json_of(result: Any, **sentences: str) -> dict[str, Any]:
    found = {key: value for key, value in asdict(replace(result, case=None)).items() if key != "case"}
    last = {key: found.pop(key) for key in ("options", "inputs") if key in found}
    return found | sentences | last


def columns(items: list[Any], *names: str) -> Sheet:
    return list(names), [[getattr(item, name) for name in names] for item in items]
