"""The Federalist papers and the Brontës, on models without them: python -m benchmarks.federalist [--figure SVG]"""

import argparse
from pathlib import Path

import samehand
from benchmarks.measuring import print_table
from benchmarks.models import Quarters
from training.data import data_folder


def row(path, result):
    shares = ", ".join(f"{c.author} {c.probability:.0%}" for c in result.candidates)
    warnings = " ".join(sorted({notice.code for notice in result.warnings}))
    return [path.stem, result.best or "no one", shares, f"{result.probability_none:.0%}", warnings]


def draw(results, path: Path) -> None:
    """A bar for each paper, divided by probability."""
    fills = {"madison": "#0072b2", "hamilton": "#e69f00", "jay": "#000000", "none of them": "#cccccc"}
    parts = [
        f'<rect x="{110 + 120 * at}" y="10" width="12" height="12" fill="{fill}"/>'
        f'<text x="{126 + 120 * at}" y="21">{name.capitalize()}</text>'
        for at, (name, fill) in enumerate(fills.items())
    ]
    for at, (paper, result) in enumerate(results.items()):
        shares = {c.author: c.probability for c in result.candidates} | {"none of them": result.probability_none}
        left, top = 110.0, 34 + 22 * at
        parts.append(f'<text x="8" y="{top + 13}">{paper.stem}</text>')
        parts.append(f'<text x="568" y="{top + 13}">Madison {shares["madison"]:.0%}</text>')
        for name, fill in fills.items():
            parts.append(f'<rect x="{left:.1f}" y="{top}" width="{450 * shares[name]:.1f}" height="16" fill="{fill}"/>')
            left += 450 * shares[name]
    size = f'width="670" height="{40 + 22 * len(results)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    path.write_text("\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"]), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figure", type=Path)
    figure = parser.parse_args().figure
    header = ["text", "named", "candidates", "none", "warnings"]
    case, model = data_folder() / "cases" / "bronte-sisters", samehand.Model(Quarters("en").lacking("en-books-refcor"))
    novels = sorted((case / "questioned").iterdir())
    print_table(header, (row(n, samehand.attribute(n, case / "known", model=model, jobs=1)) for n in novels))
    papers = data_folder() / "authors" / "en-essays-federalist"
    candidates = samehand.read_corpus(papers)
    candidates.documents = [d for d in candidates.documents if d.author not in ("disputed", "joint")]
    results = {p: samehand.attribute(p, candidates, jobs=1) for p in sorted((papers / "disputed").iterdir())}
    print_table(header, (row(*pair) for pair in results.items()))
    higher = [
        samehand.verify(p, papers / "madison", jobs=1).score > samehand.verify(p, papers / "hamilton", jobs=1).score
        for p in results
    ]
    print(f"verify scores Madison above Hamilton: {sum(higher)} of {len(higher)}")
    if figure:
        draw(results, figure)


if __name__ == "__main__":
    main()
