"""Invented writers: each fills the same sentence frames with their own habits."""

import json

import numpy as np

from samehand import Problem

SLOTS = {
    "opener": ["", "However, ", "Then ", "Of course ", "But ", "And so ", "In fact, ", "Perhaps "],
    "subject": ["the farmer", "my sister", "we", "they", "a stranger", "this old man", "she", "our teacher"],
    "adverb": ["", "never ", "really ", "often ", "rather ", "just ", "also ", "seldom "],
    "verb": ["found", "wanted", "could see", "had taken", "would bring", "didn't like", "was making", "kept"],
    "thing": ["the", "a", "that", "some", "another", "every"],
    "noun": [
        *("house", "letter", "garden", "window", "river", "basket", "horse", "picture", "table", "road"),
        *("market", "bottle", "answer", "morning", "village", "kitchen", "story", "bridge", "coat", "lamp"),
    ],
    "link": ["in", "upon", "near", "behind", "with", "without", "beside", "under"],
    "end": [".", ";", "!", ", and that was all.", " (or so it seemed).", ", which was good.", "..."],
}
FRAME = "{opener}{subject} {adverb}{verb} {thing} {noun} {link} the {noun2}{end}"


def text_by(author, work, sentences=30):
    habits = np.random.default_rng(author)
    rng = np.random.default_rng([author, work])
    slots = SLOTS | {"noun2": SLOTS["noun"]}
    chances = {slot: habits.dirichlet([30 if "noun" in slot else 1.5] * len(words)) for slot, words in slots.items()}
    drawn = {slot: rng.choice(words, sentences, p=chances[slot]) for slot, words in slots.items()}
    lines = (FRAME.format(**{slot: words[at] for slot, words in drawn.items()}) for at in range(sentences))
    return " ".join(line[0].upper() + line[1:] for line in lines)


def problems(count, first_author=0, known=2):
    """Alternately same-author and different-author, with no writer in two problems."""
    made = []
    for number in range(count):
        author, same = first_author + 2 * number, number % 2 == 0
        texts = [text_by(author, work) for work in range(known)]
        made.append(Problem(text_by(author + (not same), 9), texts, same, f"P{author:04}", "en"))
    return made


def write_pan(folder, cases, truth=True):
    for problem in cases:
        (folder / problem.id).mkdir(parents=True)
        (folder / problem.id / "unknown.txt").write_text(problem.questioned[0], "utf-8-sig")
        for number, text in enumerate(problem.known, 1):
            (folder / problem.id / f"known{number:02}.txt").write_text(text, "utf-8")
    if truth:
        lines = (f"{problem.id} {'Y' if problem.same else 'N'}\r\n" for problem in cases)
        (folder / "truth.txt").write_text("".join(lines), "utf-8-sig", newline="")
    return folder


def write_pairs(folder, cases):
    folder.mkdir(parents=True, exist_ok=True)
    pairs = ({"id": p.id, "pair": [" ".join(p.known), p.questioned[0]]} for p in cases)
    (folder / "pairs.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    (folder / "truth.jsonl").write_text("".join(json.dumps({"id": p.id, "same": p.same}) + "\n" for p in cases))
    return folder


def write_authors(folder, authors, works=3, sentences=45):
    for author in authors:
        (folder / f"writer{author}").mkdir(parents=True, exist_ok=True)
        for work in range(works):
            (folder / f"writer{author}" / f"work{work}.txt").write_text(text_by(author, work, sentences))
    return folder
