"""The disputed Federalist papers under the built-in model: python -m benchmarks.federalist"""

import samehand
from benchmarks.measuring import print_table
from training.data import data_folder


def main() -> None:
    papers = data_folder() / "authors" / "en-essays-federalist"
    rows = []
    for paper in sorted((papers / "disputed").iterdir()):
        madison, hamilton = (samehand.verify(paper, papers / name, jobs=1) for name in ("madison", "hamilton"))
        rows.append([paper.stem, madison.score, hamilton.score, madison.log10_lr, hamilton.log10_lr])
    print_table(["paper", "score, Madison", "score, Hamilton", "log10 LR, Madison", "log10 LR, Hamilton"], rows)
    print(f"Higher against Madison: {sum(row[1] > row[2] for row in rows)} of {len(rows)}")


if __name__ == "__main__":
    main()
