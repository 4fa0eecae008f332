"""How many of the corpora's words reading leaves out: python -m benchmarks.lost_words

The corpora were cleaned when they were collected, so nearly all that is left out is the writers' own.
"""

from collections import Counter
from pathlib import Path

from benchmarks.measuring import print_table
from samehand.core.parallel import parallel_map
from samehand.reading.formats.plain import read_plain
from samehand.reading.formats.trimming import own_words
from samehand.text.tokens import count_words
from training.data import data_folder

FILES, CHARACTERS = 150, 1_500_000


def losses(_: None, corpus: Path) -> tuple[int, Counter[str], list[float]]:
    """The corpus's words, those lost by kind, and the share lost of each file."""
    files, words, lost, shares = sorted(corpus.glob("*/*.txt")), 0, Counter(), []
    for path in files[:: len(files) // FILES + 1]:
        text = path.read_text("utf-8")[: max(20_000, CHARACTERS // min(FILES, len(files)))]
        left_out, size = own_words(read_plain(text), keep_all=False)[1], count_words([text])
        words += size
        lost.update(left_out)
        shares.append(sum(left_out.values()) / max(1, size))
    return words, lost, shares


def main() -> None:
    corpora = sorted(path for path in (data_folder() / "authors").iterdir() if any(path.glob("*/*.txt")))
    found = parallel_map(losses, None, corpora, None, "Corpora")
    rows = [
        [corpus.name, f"{lost.total() / words:.2%}", f"{max(shares):.0%}", lost.most_common(1)[0][0]]
        for corpus, (words, lost, shares) in zip(corpora, found, strict=True)
        if lost.total() > words / 500
    ]
    print_table(["corpus that loses over 0.2%", "words lost", "of its worst file", "mostly as"], rows)
    shares = [share for _, _, own in found for share in own]
    mean = sum(lost.total() / words for words, lost, _ in found) / len(found)
    print(
        f"Mean of {len(found)} corpora: {mean:.3%}. {sum(s > 0.2 for s in shares)} of {len(shares)} files lose a fifth."
    )


if __name__ == "__main__":
    # By its name, so that workers can import what they run.
    import benchmarks.lost_words

    benchmarks.lost_words.main()
