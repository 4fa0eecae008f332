"""How often the language is detected, by corpus: python -m benchmarks.language"""

import random
import time
from collections import Counter

from samehand.text.language import detect_language, plausible_languages
from training.data import data_folder
from training.detector import authors_of, latinise

SAMPLES = 40


def samples(corpus: str, length: int) -> list[str]:
    chance, authors = random.Random(0), authors_of(corpus, held_out=True)
    spaced = corpus[:2] not in ("ja", "zh")
    drawn = []
    for _ in range(SAMPLES):
        files, words = sorted(chance.choice(authors).glob("*.txt")), []
        for file in chance.sample(files, len(files)):
            text = file.read_text(encoding="utf-8")[:30_000]
            words += text.split() if spaced else text
            if len(words) >= length:
                break
        start = chance.randrange(max(1, len(words) - length))
        drawn.append((" " if spaced else "").join(words[start : start + length]))
    return drawn


def main() -> None:
    corpora = sorted(path.name for path in (data_folder() / "authors").iterdir() if path.is_dir())
    for length in (50, 300):
        total, seconds = Counter(), 0.0
        for name in [*corpora, "sr-novels-eltec in Latin letters"]:
            code, texts = name.split("-")[0], samples(name.split()[0], length)
            if " " in name:
                texts = [latinise(text) for text in texts]
            start = time.process_time()
            found = Counter(detect_language([text]) for text in texts)
            seconds += time.process_time() - start
            plausible = [plausible_languages([text]) for text in texts]
            doubted, missed = sum(len(codes) > 1 for codes in plausible), sum(code not in codes for codes in plausible)
            total.update(samples=SAMPLES, right=found[code], doubted=doubted, missed=missed)
            print(f"{length} words, {name}: {dict(found.most_common())}, {doubted} in doubt, {missed} not plausible")
        print(f"{length} words, all: {dict(total)}, {1000 * seconds / total['samples']:.2f} ms a call")


if __name__ == "__main__":
    main()
