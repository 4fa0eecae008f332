"""Write docs/cards.md from the built-in models: python -m training.card_page"""

from pathlib import Path

from samehand.models.builtin import builtin_languages, builtin_model
from samehand.report.measures import RATES_HEADER, rates_row
from samehand.report.plain import cell_text
from samehand.report.wording import ratio_text

PAGE = Path(__file__).parent.parent / "docs" / "cards.md"
INTRODUCTION = """# Model cards

`python -m training.card_page` writes this page from the shipped models; `samehand info en` prints the same.

The cases have from 50 words a side to as many as the texts reach, so these figures are worse than those at usual lengths
in [Results](results.md#with-no-training-data). Their writers are in no part of the model that scored them, though the
list of features was chosen on all texts. References here have 15 to 200 texts and no adjustment. A Cllr of 1 is as good
as knowing nothing. A dash marks a threshold that no case reached. PAN's groups of texts are counted as authors.
"""


def card(language: str) -> str:
    model = builtin_model(language)
    about, bounds = model.card, model.calibrated.calibration
    lines = [
        f"## {about.name.removeprefix('built-in ')}",
        "",
        f"{about.texts:,} texts of {about.trained_on}. Without a reference its ratios are bounded to "
        f"{ratio_text(bounds.lowest)} .. {ratio_text(bounds.highest)}.",
        "",
        *(f"- {caution}" for caution in about.cautions),
    ]
    tables = [
        ([title, *RATES_HEADER], [[name, *rates_row(r)] for name, r in rows.items()])
        for title, rows in about.breakdowns.items()
    ]
    tables.append((["source", "credit", "terms as seen"], [[s.corpus, s.credit, s.terms] for s in about.sources]))
    for header, rows in tables:
        lines += ["", *(f"| {' | '.join(map(cell_text, row))} |" for row in (header, ["---"] * len(header), *rows))]
    return "\n".join(lines) + "\n"


def page() -> str:
    return "\n".join([INTRODUCTION, *map(card, builtin_languages())])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
