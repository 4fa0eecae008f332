"""The disputed Federalist papers under the built-in model: python -m benchmarks.federalist"""

import samehand
from benchmarks.measuring import print_table
from training.data import data_folder


def main() -> None:
    papers = data_folder() / "authors" / "en-essays-federalist"
    candidates = samehand.read_corpus(papers)
    candidates.documents = [d for d in candidates.documents if d.author not in ("disputed", "joint")]
    rows = []
    for paper in sorted((papers / "disputed").iterdir()):
        madison, hamilton = (samehand.verify(paper, papers / name, jobs=1) for name in ("madison", "hamilton"))
        ranked = samehand.attribute(paper, candidates, jobs=1)
        rows.append([paper.stem, madison.score, hamilton.score, ranked.candidates[0].author, ranked.best or "no one"])
    print_table(["paper", "verify: Madison", "verify: Hamilton", "attribute: first", "attribute: named"], rows)
    print(f"Higher against Madison: {sum(row[1] > row[2] for row in rows)} of {len(rows)}")
    print(f"Madison ranked first: {sum(row[3] == 'madison' for row in rows)} of {len(rows)}")


if __name__ == "__main__":
    main()
