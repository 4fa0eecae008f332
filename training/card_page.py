"""Write docs/cards.md from the built-in models: python -m training.card_page"""

from pathlib import Path

from samehand.models.builtin import builtin_languages, builtin_model

PAGE = Path(__file__).parent.parent / "docs" / "cards.md"
INTRODUCTION = """# Model cards

`samehand info CODE` prints a model's whole card: its kinds, its held-out results by genre, length and form, and
where it is weak. [Languages](languages.md) compares the models. This page credits their corpora, and `python -m
training.card_page` writes it from the shipped models.

A card's cases have from 50 words a side to as many as the texts reach, so its figures are worse than those at usual
lengths. Their writers are in no part of the model that scored them, though the list of features was chosen on all
texts. References there have 15 to 200 texts and no adjustment. A Cllr of 1 is as good as knowing nothing. A dash
marks a threshold that no case reached. PAN does not name authors, so its groups of texts are counted as authors.
"""


def page() -> str:
    sources = {source.corpus: source for code in builtin_languages() for source in builtin_model(code).card.sources}
    rows = [
        ["corpus", "credit", "terms as seen"],
        ["---"] * 3,
        *(vars(sources[name]).values() for name in sorted(sources)),
    ]
    return "\n".join([INTRODUCTION, *(f"| {' | '.join(row)} |" for row in rows)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
