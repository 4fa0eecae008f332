"""Build the language detector's tables: python -m training.detector"""

from collections import deque
from pathlib import Path

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE
from py3langid.modelio import load_model

from samehand.text.detector import FOLDER, LONGEST_NGRAM, NATS_A_STEP, count_ngrams
from samehand.text.finder import Finder
from samehand.text.language import prose_sample
from training.data import data_folder

# Registers and spellings that py3langid does not know. Each becomes one more column of its language.
ADDED = ["en-sms-nus", "en-chat-ubuntuirc", "da-prose-adl", "no-novels-eltec", "sr-novels-eltec"]
# Varieties that users would not think of as another language get its code.
MERGED = {"ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "hbo": "he", "nn": "no", "pcm": "en", "zxx": "und"}
_TEXTS_AN_AUTHOR = 20
_SERBIAN_LETTERS = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š"
_TO_LATIN = dict(zip("абвгдђежзијклљмнњопрстћуфхцчџш", _SERBIAN_LETTERS.split(), strict=True))
_TO_LATIN |= {cyrillic.upper(): latin.title() for cyrillic, latin in _TO_LATIN.items()}


def latinise(text: str) -> str:
    """Serbian in its other alphabet."""
    return text.translate(str.maketrans(_TO_LATIN))


def authors_of(corpus: str, *, held_out: bool) -> list[Path]:
    """Every other author of an added corpus is kept for measuring."""
    authors = sorted(path for path in (data_folder() / "authors" / corpus).iterdir() if path.is_dir())
    return authors[held_out::2] if corpus in ADDED else authors


def _spell(moves: np.ndarray, row_of: np.ndarray, feature_of: list[int]) -> dict[int, int]:
    """Each feature's bytes as a number: the shortest way to it through py3langid's automaton."""
    paths, waiting, spelt = {0: b""}, deque([0]), {}
    seen = np.zeros(len(row_of), bool)
    seen[0] = True
    while waiting:
        state = waiting.popleft()
        if feature_of[state] >= 0 and feature_of[state] not in spelt:
            if len(paths[state]) > LONGEST_NGRAM:
                raise SystemExit(f"Raise LONGEST_NGRAM to {len(paths[state])}.")
            spelt[feature_of[state]] = int.from_bytes(paths[state])
        targets = moves[row_of[state]]
        for byte in np.flatnonzero(~seen[targets]).tolist():
            target = int(targets[byte])
            seen[target], paths[target] = True, paths[state] + bytes([byte])
            waiting.append(target)
    return spelt


def _shares(corpus: str, ngrams: np.ndarray) -> np.ndarray:
    totals, finder = np.zeros(len(ngrams)), Finder(ngrams)
    for author in authors_of(corpus, held_out=False):
        for file in sorted(author.glob("*.txt"))[:_TEXTS_AN_AUTHOR]:
            text = latinise(file.read_text(encoding="utf-8")[:20_000])
            for start in range(0, len(text), 2000):
                rows, counts = count_ngrams(prose_sample([text[start : start + 2000]]).encode(), finder)
                totals[rows] += counts
    return totals / totals.sum()


def main() -> None:
    weights, _, codes, moves, row_of, feature_of = load_model(MODEL_DIR / MODEL_FILE)
    spelt = _spell(np.asarray(moves).reshape(-1, 256), np.asarray(row_of), feature_of)
    features = sorted(spelt, key=spelt.get)
    ngrams = np.array([spelt[feature] for feature in features], np.uint64)
    columns = list(weights[features].astype(np.float32).T)
    for corpus in ADDED:
        code = corpus.split("-")[0]
        shares = _shares(corpus, ngrams)
        # Half of the language's own column, in the nearest script, stands in for what a small corpus lacks.
        own = max((column for at, column in enumerate(columns) if codes[at] == code), key=shares.dot)
        columns.append(np.log((np.exp(own) + shares) / 2))
        codes.append(code)
    costs = np.round(-np.column_stack(columns) / NATS_A_STEP).astype(np.uint8, order="C")
    np.save(FOLDER / "ngrams.npy", ngrams)
    np.save(FOLDER / "costs.npy", costs)
    np.save(FOLDER / "codes.npy", np.array([MERGED.get(code, code) for code in codes]))


if __name__ == "__main__":
    main()
