"""Train the part-of-speech taggers: python -m training.taggers [LANGUAGE...] [--validate]"""

import argparse
import tempfile
from itertools import compress
from pathlib import Path

import numpy as np
import pycrfsuite

from samehand.core.arrays import Array
from samehand.text.tagger import TAGGER_FOLDER, TAGS, Tagger, attributes, spellings
from samehand.text.tokens import Tokens
from training.data import data_folder
from training.treebanks import read_treebank

Sentences = list[tuple[Tokens, Array]]

# For each language: the treebank files to learn from, and those held out.
TREEBANKS = {
    "en": ("ewt-train ewt-dev", "ewt-test"),
    "nl": ("alpino-dev lassysmall-dev lassysmall-test", "alpino-test"),
    "es": ("gsd-dev pud-test", "gsd-test"),
    "el": ("gud-train", "gud-test gdt-test"),
    "de": ("gsd-dev pud-test", "gsd-test"),
    "fr": ("gsd-dev pud-test", "gsd-test"),
    "it": ("markit-train markit-dev pud-test twittiro-train twittiro-dev", "markit-test"),
    "pt": ("bosque-train bosque-dev", "bosque-test"),
}
LEXICON_PARTS = 10
SETTINGS = {"c1": 0.1, "c2": 0.5, "max_iterations": 80, "feature.possible_transitions": True}


def sentences(language: str, names: str) -> Sentences:
    paths = [data_folder() / "treebanks" / f"{language}-{name}.conllu.gz" for name in names.split()]
    return [sentence for path in paths for sentence in read_treebank(path, language)]


def build_lexicon(examples: Sentences) -> Array:
    """For each word and form, the tags that make up at least a twentieth of its uses."""
    codes = spellings([form for tokens, _ in examples for form in tokens.forms()])[:2]
    tags = np.concatenate([tags for _, tags in examples])
    keys, places = np.unique(codes.ravel(), return_inverse=True)
    uses = np.zeros((len(keys), len(TAGS)))
    np.add.at(uses, (places, np.tile(tags, 2)), 1)
    usual = 20 * uses >= uses.sum(axis=1, keepdims=True)
    return np.array([keys, usual @ 2 ** np.arange(len(TAGS))], np.uint32)


def train(examples: Sentences, target: Path) -> None:
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for part in range(LEXICON_PARTS):
        # Each stretch is read with a lexicon made from the rest, so words are as new as they will be in use.
        inside = [at // 50 % LEXICON_PARTS == part for at in range(len(examples))]
        lexicon = build_lexicon(list(compress(examples, np.logical_not(inside))))
        for tokens, tags in compress(examples, inside):
            found = attributes(tokens.forms(), lexicon)
            trainer.append(found.T.astype(str).tolist(), tags.astype(str).tolist())
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/crf")
        crf = pycrfsuite.Tagger()
        with crf.open(f"{folder}/crf"):
            learned = crf.info()
    buckets, rows = np.unique([int(bucket) for bucket, _ in learned.state_features], return_inverse=True)
    weights = np.zeros((len(buckets), len(TAGS)), np.float16)
    weights[rows, [int(tag) for _, tag in learned.state_features]] = list(learned.state_features.values())
    transitions = np.zeros((len(TAGS), len(TAGS)), np.float32)
    for (before, after), weight in learned.transitions.items():
        transitions[int(before), int(after)] = weight
    stored = {"buckets": buckets.astype(np.int32), "weights": weights, "transitions": transitions}
    np.savez_compressed(target, lexicon=build_lexicon(examples), **stored)


def accuracy(path: Path, examples: Sentences) -> float:
    tagger = Tagger.load(path)
    return float(np.concatenate([tagger.tag(tokens) == tags for tokens, tags in examples]).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(TREEBANKS))
    parser.add_argument("--validate", action="store_true", help="hold out training text, and ship nothing")
    arguments = parser.parse_args()
    for language in arguments.languages:
        training, held_out = TREEBANKS[language]
        examples = sentences(language, training)
        if arguments.validate:
            with tempfile.TemporaryDirectory() as folder:
                # Runs of 50 sentences, so that most documents stay on one side.
                train([e for at, e in enumerate(examples) if at // 50 % 8], Path(folder, "trial.npz"))
                trial = [e for at, e in enumerate(examples) if not at // 50 % 8]
                print(f"{language} validation {accuracy(Path(folder, 'trial.npz'), trial):.2%}", flush=True)
            continue
        target = TAGGER_FOLDER / f"{language}.npz"
        train(examples, target)
        for name in held_out.split():
            print(f"{language}-{name} {accuracy(target, sentences(language, name)):.2%}", flush=True)


if __name__ == "__main__":
    main()
