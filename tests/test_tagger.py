import itertools

import numpy as np
import pytest

from samehand.text.tagger import TAGGER_FOLDER, TAGS, Tagger, attributes, tag
from samehand.text.tokens import tokenise
from training.taggers import TREEBANKS, accuracy, sentences
from training.treebanks import tagged_sentence


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The woman bought a house."),
        ("nl", "De vrouw kocht een huis."),
        ("es", "La mujer compró una casa."),
        ("el", "Η γυναίκα αγόρασε ένα σπίτι."),
        ("de", "Die Frau kaufte ein Haus."),
        ("fr", "La femme achète une maison."),
        ("it", "La donna compra una casa."),
        ("pt", "A mulher comprou uma casa."),
    ],
)
def test_a_plain_sentence(language, text):
    assert [TAGS[number] for number in tag(text, language)] == ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]


def test_decoding_finds_the_best_of_all_sequences():
    tagger, tokens = Tagger.load(TAGGER_FOLDER / "en.npz"), tokenise("time flies like", "en")
    scores = tagger.weights[tagger.rows[attributes(tokens.forms(), tagger.lexicon)]].sum(axis=0)

    def total(tags):
        return scores[np.arange(3), tags].sum() + tagger.transitions[tags[:-1], tags[1:]].sum()

    assert tuple(tagger.tag(tokens)) == max(itertools.product(range(len(TAGS)), repeat=3), key=total)


def test_treebank_tags_move_onto_our_tokens():
    rows = [("1-2", "Don't", "_"), ("1", "Do", "AUX"), ("2", "n't", "PART"), ("3", "e-mail", "VERB")]
    tokens, tags = tagged_sentence("\n".join(f"{n}\t{form}\t_\t{pos}" + "\t_" * 6 for n, form, pos in rows), "en")
    assert list(zip(tokens.forms(), (TAGS[number] for number in tags), strict=True)) == [
        ("Don't", "AUX"),
        ("e", "VERB"),
        ("-", "PUNCT"),
        ("mail", "VERB"),
    ]


@pytest.mark.parametrize("language", TREEBANKS)
def test_accuracy_on_held_out_text(data, language):
    held_out = sentences(language, TREEBANKS[language][1].split()[0])
    assert accuracy(TAGGER_FOLDER / f"{language}.npz", held_out) >= (0.95 if language == "en" else 0.92)
