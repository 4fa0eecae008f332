"""A digest of everything that text analysis gives a model."""

from hashlib import sha256

import numpy as np

from samehand.text.language import get_language
from samehand.text.repeats import fingerprint
from samehand.text.symbols import symbols
from samehand.text.tagger import TAGGER_FOLDER, has_tagger
from samehand.text.tokens import tokenise
from samehand.text.views import common_tokens
from tests.writers import text_by

AWKWARD = (
    "“Dr. O’Neill's well—known ﬁnd…” cost 3,50 € (cf. p. 7); l'homme, ÜBER Straße!\r\nco­op-\nerate "
    "Iulius uenit, Julius venit. Ἐν ἀρχῇ ἦν ὁ λόγος· τί; Ђорђе, ёлка. كَتَبَ الوَلَدُ، 他说：「你好。」 😀 a_b ***"
)


def analysis_digest(language):
    text, known = f"{text_by(1, 0)} {AWKWARD}", get_language(language)
    kept = common_tokens([text], language, 30)
    sources = ["tokens", "masked", "characters", "shape", *["tags", "grammar"] * has_tagger(language)]
    parts = [symbols(text, language, source, kept) for source in sources]
    parts += [tokenise(text, language).sentence_ends(), fingerprint(text, language)]
    digest = sha256(b"".join(np.asarray(part, "<u8").tobytes() for part in parts))
    digest.update(" ".join([*known.function_words.split(), *known.abbreviations.split()]).encode())
    if has_tagger(language):
        digest.update((TAGGER_FOLDER / f"{language}.npz").read_bytes())
    return digest.hexdigest()[:16]
