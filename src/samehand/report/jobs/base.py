"""What every job's report offers, and the views of one that is a finding with tables."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from samehand.core.notices import Notice
from samehand.jobs.shared.request import Run
from samehand.report import plain
from samehand.report.html import render
from samehand.report.html.charts import Chart
from samehand.report.html.verification import repeat_facts
from samehand.report.plain import Table
from samehand.report.wording import left_out_lines

_MOST_ROWS_IN_A_TERMINAL = 40
Draw = Callable[[Any], tuple[Chart, str]]


@dataclass
class Report:
    json: dict[str, Any]
    text: Callable[[], str]
    html: Callable[[], str]
    csv: Table | None = None
    files: dict[str, Callable[[], str | bytes]] = field(default_factory=dict)
    """What else can be saved, by file name. Each is made only when asked for."""


@dataclass
class Summary:
    title: str
    finding: str
    explanation: str
    tables: dict[str, Table]
    warnings: list[Notice]
    lists: dict[str, list[str]] = field(default_factory=dict)
    template: str = "job"

    def report(self, result: Any, csv: Table, draw: Draw, tables: dict[str, Table] | None = None) -> Report:
        """``tables`` are the page's, where they differ from the terminal's."""
        shown = replace(self, lists=self.lists | {"Left out": left_out_lines(result.files)})
        page, json = replace(shown, tables=tables or self.tables), json_of(result, finding=self.finding)
        return Report(json, shown.text, lambda: page.html(result, draw(result), result.files), csv)

    def html(self, result: Any, figure: tuple[Chart, str] | None, files: Sequence[object], **more: object) -> str:
        run: Run = result.case
        facts = repeat_facts(result.model, run.request) | {"Compared with": result.population.description}
        facts |= {role: f"{c.source}; SHA-256 of its texts: {c.digest()}" for role, c in run.corpora.items()}
        more["cautions"] = run.model.card.cautions
        return render(self.template, summary=self, figure=figure, facts=facts, files=files, **more)

    def text(self, *opening: str) -> str:
        tables = [
            f"{plain.cell_text(title)}\n{plain.table(header, rows[:_MOST_ROWS_IN_A_TERMINAL])}"
            + (f"\n... and {len(rows) - _MOST_ROWS_IN_A_TERMINAL:,} more. --csv and --report give them all.")
            * (len(rows) > _MOST_ROWS_IN_A_TERMINAL)
            for title, (header, rows) in self.tables.items()
            if rows
        ]
        lists = (plain.bullets(title, items) for title, items in self.lists.items())
        return plain.sections(
            plain.paragraph(self.finding),
            *opening,
            *tables,
            *lists,
            plain.warnings(self.warnings),
            plain.paragraph(self.explanation),
        )


def json_of(result: Any, **sentences: str) -> dict[str, Any]:
    found = {key: value for key, value in asdict(replace(result, case=None)).items() if key != "case"}
    record = {key: found.pop(key) for key in ("options", "inputs") if key in found}
    return found | sentences | record


def columns(items: list[Any], *names: str) -> Table:
    return list(names), [[getattr(item, name) for name in names] for item in items]
