"""Whether the listed habits are the real reasons: python -m benchmarks.faithfulness [--tune]

Habits are deleted from the texts, which are then scored again. The estimated share of other writers who have each
habit is also set against a count among the corpus's other writers.
"""

import argparse
from itertools import product

import numpy as np

import samehand
from benchmarks.measuring import print_table
from samehand.jobs.shared.reasons.others import Writers, estimated_share
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.text.tokens import tokenise
from training.data import data_folder

REPORTED = ["en-email-enron", "en-blogs-bac", "en-news-c50", "en-student-ics314", "es-reviews-muchocine"]
TUNING = ["en-forum-usenet", "en-qa-stackexchange-misc", "en-articles-opensourcecom"]
# Deleting every use of a habit that the other side also has opens the opposite gap. Levelling stops at equal rates.
EDITS = {"for": "for", "against": "against", "levelled": "against"}
CASES, WRITERS, QUESTIONED_WORDS, KNOWN_WORDS, CONTROLS = 12, 40, 500, 1500, 3


def score_without(weighed, edits):
    """Each edit is a feature, a side (0 or 1), and the share of its uses there to delete."""
    grid, split = weighed.reasons.grid, len(weighed.reasons.questioned)
    texts = [list(tokens.text) for tokens in grid.tokens]
    for feature, side, share in edits:
        uses = grid.uses(feature)
        uses = uses[(uses[:, 0] >= split) == side]
        for text, start, end in uses[np.linspace(0, len(uses) - 1, round(share * len(uses))).round().astype(int)]:
            texts[text][start:end] = [character * (character == " ") for character in texts[text][start:end]]
    edited = ["".join(text) for text in texts]
    return weigh_cases(weighed.model, [in_pieces(weighed.model, edited[:split], edited[split:])])[0].score


def moves(result, edit, random):
    """How far deleting one list's habits moves the score as they predict, and how far others move it either way."""
    side = EDITS[edit]
    weighed, habits = result.case, result.evidence[side]
    grid = weighed.reasons.grid
    questioned = grid.counts(0, len(weighed.reasons.questioned))
    counts = questioned, grid.totals - questioned
    # A shared habit is taken from the questioned text, and a lone one from the side that has it.
    edits = []
    for habit in habits:
        rates = habit["questioned"], habit["known"]
        share = 1 - min(rates) / max(rates) if edit == "levelled" else 1
        edits.append((habit["feature"], int(side == "against" and rates[1] > rates[0]), share))
    unlisted = np.ones(len(questioned), bool)
    unlisted[np.concatenate([habit.members for habit in weighed.reasons.habits])] = False

    def like(feature, at, share):
        fit = unlisted & (grid.levels == grid.levels[feature]) & (grid.lengths == grid.lengths[feature])
        fit = np.flatnonzero(fit & (counts[at] > 0))
        gaps = np.abs(np.log(counts[at][fit] / counts[at][feature])) + random.uniform(0, 0.2, len(fit))
        return fit[gaps.argmin()], at, share

    before, sign = score_without(weighed, []), 1 if side == "for" else -1
    others = [before - score_without(weighed, [like(*each) for each in edits]) for _ in range(CONTROLS)]
    return sign * (before - score_without(weighed, edits)), np.abs(others).mean()


def cases_of(name):
    """Each case's result, and a sample of every other writer in pieces that add up to either side's length."""
    language, samples = name[:2], []
    works = samehand.read_corpus(data_folder() / "authors" / name).by_author()
    for author in sorted(works):
        pieces = []
        for side, words in enumerate((QUESTIONED_WORDS, KNOWN_WORDS)):
            own = works[author][side::2][:60]
            pieces.append(tokenise(" ".join(document.text[:12_000] for document in own)[:20_000], language))
            if pieces[-1].words < words:
                break
        else:
            known = [pieces[1].excerpt(at, at + 500) for at in range(0, KNOWN_WORDS, 500)]
            samples.append((pieces[0].excerpt(0, QUESTIONED_WORDS), known))
        if len(samples) == WRITERS:
            break
    for at in range(min(CASES, len(samples) - 1)):
        pair = at, at + at % 2
        result = samehand.verify(samples[pair[0]][0], samples[pair[1]][1], language=language)
        if result.evidence:
            yield result, [known for other, (_, known) in enumerate(samples) if other not in pair]


def counted_shares(result, others):
    """For each listed habit: the uses, words and rate behind the estimate, and the counted share."""
    vocabulary = result.case.reasons.grid.vocabulary
    counts = np.array([vocabulary.count([text]) for own in others for text in own])
    writers = Writers(vocabulary, counts, np.repeat(np.arange(len(others)), len(others[0])))
    for habit in result.evidence["for"] + result.evidence["against"]:
        uses, words = habit["other_writers"]["uses"], habit["other_writers"]["words"]
        yield uses, words, habit["others"] / 1000, writers.share(habit["feature"], uses, words)[0]


def errors(shares, *settings):
    return np.array([estimated_share(*share[:3], *settings) - share[3] for share in shares])


def row(name, found):
    cells = [name, len(found)]
    for edit in EDITS:
        listed, others = np.mean([case[edit] for case in found if edit in case], axis=0)
        cells += [f"{listed:.2f}", f"{others:.2f}", f"{listed / others:.1f}"]
    gaps = 100 * errors([share for case in found for share in case["shares"]])
    cells.append(f"{np.mean([case['coverage'] for case in found]):.0%}")
    return [*cells, f"{np.abs(gaps).mean():.0f}", f"{np.quantile(np.abs(gaps), 0.9):.0f}", f"{gaps.mean():+.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true", help="the estimate's error for each setting, on other corpora")
    if parser.parse_args().tune:
        shares = [share for name in TUNING for case in cases_of(name) for share in counted_shares(*case)]
        gaps = {each: errors(shares, *each) for each in product((0.5, 1, 1.5, 2, 3), (0.2, 0.4, 0.6, 0.8))}
        rows = ([*each, float(np.sqrt((gap**2).mean())), float(gap.mean())] for each, gap in gaps.items())
        print_table(["variation", "fall", "root mean square error", "bias"], rows)
        return
    random, found = np.random.default_rng(0), {}
    for name in REPORTED:
        found[name] = [
            {edit: moves(result, edit, random) for edit, side in EDITS.items() if result.evidence[side]}
            | {"shares": list(counted_shares(result, others)), "coverage": result.evidence["coverage"]["for"]["share"]}
            for result, others in cases_of(name)
        ]
    found["all"] = [case for cases in found.values() for case in cases]
    header = ["corpus", "cases", *(name for edit in EDITS for name in (edit, "others", "times")), "coverage"]
    print_table([*header, "share error", "90th centile", "bias"], (row(*pair) for pair in found.items() if pair[1]))


if __name__ == "__main__":
    main()
