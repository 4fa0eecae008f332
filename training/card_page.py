"""Write the notice that credits the built-in models' corpora: python -m training.card_page"""

from pathlib import Path

from samehand.models.builtin import builtin_languages, builtin_model

PAGE = Path(__file__).parent.parent / "src" / "samehand" / "models" / "NOTICE.md"
INTRODUCTION = """# The built-in models' corpora

The models in `data/` learned from these corpora, and hold no readable text of theirs. `samehand info CODE` says which
of them a model used. `python -m training.card_page` writes this page from the shipped models.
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
