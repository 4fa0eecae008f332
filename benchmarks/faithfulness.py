"""Whether the listed habits are the real reasons: python -m benchmarks.faithfulness [--tune | --recurrence]

Habits are deleted from the texts, which are then scored again. The estimated share of other writers who have each
habit is also set against a count among the corpus's other writers.
"""

import argparse
from itertools import product

import numpy as np

import samehand
from benchmarks.classes import essays
from benchmarks.measuring import print_table
from benchmarks.models import Quarters
from samehand.jobs.shared.reasons.others import Writers, estimated_share
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.text.tokens import tokenise
from training.data import data_folder

REPORTED = ["en-email-enron", "en-blogs-bac", "en-news-c50", "en-student-ics314", "es-reviews-muchocine"]
TUNING = ["en-forum-usenet", "en-articles-opensourcecom", "en-blogs-ropensci"]
ON_SET_TASKS = ["en-student-ics314", "en-student-silshack"]
CASES, WRITERS, QUESTIONED_WORDS, KNOWN_WORDS, CONTROLS = 12, 40, 500, 1500, 3
MAIN = 3


def score_without(weighed, deleted):
    grid, split = weighed.reasons.grid, len(weighed.reasons.questioned)
    texts = [list(tokens.text) for tokens in grid.tokens]
    for text, start, end in map(grid.place_of, deleted):
        texts[text][start:end] = [""] * (end - start)
    edited = ["".join(text) for text in texts]
    return weigh_cases(weighed.model, [in_pieces(weighed.model, edited[:split], edited[split:])])[0].score


def moves(result, side, random):
    """How far deleting the main habits' uses moves the score as they predict, and how far others move it either way.

    A habit of using something is taken from the questioned text. One that points against is taken from the side that
    has more of it, until the rates are level. The control deletes as many uses of unlisted words and marks.
    """
    weighed, sorting = result.case, result.case.reasons.sorting
    habits = {habit.name: habit for habit in weighed.reasons.habits}
    is_known = np.arange(len(sorting.labels)) >= sorting.first_known
    unlisted = sorting.labels < len(sorting.forms)
    for habit in habits.values():
        unlisted &= ~habit.form.uses(sorting.run)
    deleted, controls = [], [[] for _ in range(CONTROLS)]
    for found in [each for each in result.evidence[side] if not each["other_writers"]["seldom"]][:MAIN]:
        rates = found["questioned"], found["known"]
        on_side = is_known == (side == "against" and rates[1] > rates[0])
        uses = np.flatnonzero(habits[found["habit"]].form.uses(sorting.run) & on_side)
        count = len(uses) if side == "for" else round(len(uses) * (1 - min(rates) / max(rates)))
        deleted += list(random.permutation(uses)[:count])
        for control in controls:
            others = np.flatnonzero(unlisted & on_side)
            # Whole forms in turn, as a habit's uses are.
            turns = random.permutation(len(sorting.forms))[sorting.labels[others]]
            control += list(others[np.argsort(turns)][:count])
    before, sign = score_without(weighed, []), 1 if side == "for" else -1
    by_chance = [before - score_without(weighed, control) for control in controls]
    return sign * (before - score_without(weighed, deleted)), np.abs(by_chance).mean()


def recurrence(name):
    """Habits listed from a student's essays on two tasks, looked for in theirs and in classmates' on a third."""
    model, writers, found = samehand.Model(Quarters("en").lacking(name)), essays(name, 3), []
    for own in writers.values():
        if len(by_task := {essay.assignment: essay.text for essay in own}) < 3:
            continue
        (_, asked), (_, known), (task, third) = list(by_task.items())[:3]
        classmates = [e.text for other in writers.values() if other is not own for e in other if e.assignment == task]
        result = model.verify(asked, known)
        if len(classmates) < 5 or not result.evidence:
            continue
        reasons = result.case.reasons
        listed = [
            (h, e)
            for h, e in zip((h for h in reasons.habits if h.contribution > 0), result.evidence["for"], strict=True)
        ]
        theirs, others = (
            Writers(texts, [None] * len(texts), reasons.grid.vocabulary) for texts in ([third], classmates)
        )
        for habit, described in [pair for pair in listed if not pair[1]["follows_subject"]][:MAIN]:
            rate, seldom = theirs.rate(habit.form), described["other_writers"]["seldom"]
            # The share of classmates whom the student outdoes in that direction, with ties counting half.
            beyond, behind = (others.share(habit.form, rate, way)["share"] for way in (seldom, not seldom))
            found.append((1 - beyond + behind) / 2)
    return [name, len(found), f"{np.mean(found):.0%}", f"{np.mean(np.array(found) > 0.5):.0%}"]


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
    """For each listed habit: what the estimate rests on, and the counted share."""
    reasons, described = (
        result.case.reasons,
        {h["habit"]: h for h in result.evidence["for"] + result.evidence["against"]},
    )
    names = [str(at) for at, own in enumerate(others) for _ in own]
    writers = Writers([text for own in others for text in own], names, reasons.grid.vocabulary)
    for habit in reasons.habits:
        uses, words, seldom = (described[habit.name]["other_writers"][key] for key in ("uses", "words", "seldom"))
        counted = writers.share(habit.form, uses / words, seldom)["share"]
        yield uses, words, described[habit.name]["others"] / 1000, seldom, counted


def errors(shares, *settings):
    return np.array([estimated_share(*share[:4], *settings) - share[4] for share in shares])


def row(name, found):
    cells = [name, len(found)]
    for edit in ("for", "against"):
        listed, others = np.mean([case[edit] for case in found if edit in case], axis=0)
        cells += [f"{listed:.2f}", f"{others:.2f}", f"{listed / others:.1f}"]
    gaps = 100 * errors([share for case in found for share in case["shares"]])
    cells += [f"{share:.0%}" for share in np.mean([case["coverage"] for case in found], axis=0)]
    return [*cells, f"{np.abs(gaps).mean():.0f}", f"{np.quantile(np.abs(gaps), 0.9):.0f}", f"{gaps.mean():+.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true", help="the estimate's error for each setting, on other corpora")
    parser.add_argument("--recurrence", action="store_true", help="whether listed habits recur on another subject")
    if (arguments := parser.parse_args()).recurrence:
        print_table(
            ["corpus", "habits", "classmates outdone", "habits past the middle classmate"],
            map(recurrence, ON_SET_TASKS),
        )
        return
    if arguments.tune:
        shares = [share for name in TUNING for case in cases_of(name) for share in counted_shares(*case)]
        gaps = {each: errors(shares, *each) for each in product((0.5, 1, 1.5, 2, 3), (0.2, 0.4, 0.6, 0.8))}
        rows = ([*each, float(np.sqrt((gap**2).mean())), float(gap.mean())] for each, gap in gaps.items())
        print_table(["variation", "fall", "root mean square error", "bias"], rows)
        return
    random, found = np.random.default_rng(0), {}
    for name in REPORTED:
        found[name] = [
            {side: moves(result, side, random) for side in ("for", "against") if result.evidence[side]}
            | {
                "shares": list(counted_shares(result, others)),
                "coverage": [each["share"] for each in result.evidence["coverage"].values()],
            }
            for result, others in cases_of(name)
        ]
    found["all"] = [case for cases in found.values() for case in cases]
    header = ["corpus", "cases", *(name for side in ("for", "against") for name in (side, "others", "times"))]
    header += ["coverage for", "against"]
    print_table([*header, "share error", "90th centile", "bias"], (row(*pair) for pair in found.items() if pair[1]))


if __name__ == "__main__":
    main()
