"""Distances between the texts of a corpus, with trees, a map, and groups by probable author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.notices import Notice
from samehand.core.problems import Corpus
from samehand.core.progress import track
from samehand.core.results import Population
from samehand.core.spelling import command, option
from samehand.jobs.explore.axes import axis, common_habits, common_words, scaling
from samehand.jobs.explore.frequencies import commonest_words, spellings, survives
from samehand.jobs.explore.groups import FEW_TEXTS, group, strays, trusted
from samehand.jobs.explore.kinship import kinship, rule_for
from samehand.jobs.explore.likeness import within_corpus
from samehand.jobs.explore.measures import LIKENESS, MEASURES
from samehand.jobs.explore.results import Exploration, ExploringRun, Text
from samehand.jobs.explore.selection import labels_of, repeat_notices, require_texts, usable
from samehand.jobs.explore.trees import LINKAGE, TREES, consensus, joins, subset_trees
from samehand.jobs.shared.case import LEAST_WORDS, texts_of
from samehand.jobs.shared.group import models_scorer
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.summaries import corpus_summaries, model_summary
from samehand.methods.general.scorer import Scorer
from samehand.models.builtin import any_language_model
from samehand.models.trained import Trained
from samehand.reading.remarks import corpus_notices
from samehand.scorer.vectors import VectorStage
from samehand.text.forms import FORMS, form_without, lacks
from samehand.text.language import length_unit, scaled
from samehand.text.ngrams import tally
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

WORDS, MOST_WORDS = 500, 5000
# Between the lengths at which `python -m benchmarks.exploring groups` finds poor groups and fair ones.
_SHORT_WORDS = 1000
_LARGE_GROUP = 6
_SPLIT = Notice(
    "groups_may_split",
    "A writer who has many texts here is often split into several groups, by work or by subject. "
    "There may be fewer writers than groups.",
)
_ALIASES = {"burrows": "delta", "burrowsdelta": "delta", "burrowssdelta": "delta", "cosinedelta": "cosine"}


@dataclass(frozen=True)
class Choices:
    measure: str = LIKENESS
    words: int | None = None
    """How many of the commonest words to use. Under likeness, of each view's features."""
    culling: float = 0.0
    """The percentage of the texts that must have a feature."""
    sample: int | None = None
    """How many words of each text to use."""

    def __post_init__(self) -> None:
        letters = "".join(filter(str.isalpha, self.measure.lower()))
        if (measure := _ALIASES.get(letters, letters)) not in MEASURES:
            raise unknown_choice("measure", self.measure, MEASURES)
        object.__setattr__(self, "measure", measure)
        if self.words is not None and not 2 <= self.words <= MOST_WORDS:
            raise InputError(f"{option('--words')} must be from 2 to {MOST_WORDS:,}, not {self.words}.")
        if not (self.culling == 0 or 1 <= self.culling <= 100):
            raise InputError(
                f"{option('--culling')} is a percentage: 0, or 1 to 100, not {self.culling}. For half, give 50."
            )
        if self.sample is not None and self.sample < LEAST_WORDS:
            raise InputError(f"{option('--sample')} must be {LEAST_WORDS} words or more, not {self.sample}.")


def explore(corpus: Corpus, request: Request, choices: Choices) -> Exploration:
    """The groups rest on samehand's likeness under every measure, since only that is calibrated."""
    require_texts(corpus)
    language = request.language_for(corpus.documents, has_reference=True)
    documents, skipped = usable(corpus, language, choices.sample)
    texts, labels = texts_of(documents), labels_of(documents)
    model = request.given_model(language) or any_language_model()
    space, is_models, remarks = _features(model, texts, language)
    vocabulary, rule = space.vocabulary, rule_for(is_models)
    rows, tallies = [], []
    for text in track(texts, "Counting", len(texts)):
        tokens = tokenise(text, language)
        tallies.append(tally(tokens.codes[tokens.is_word]))
        rows.append(vocabulary.count([text]))
    counts, words = np.array(rows), np.array([int(each.counts.sum(dtype=float)) for each in tallies])
    del rows
    codes, frequencies = commonest_words(tallies, choices.words or WORDS, choices.culling)
    features = spellings(codes, frequencies, texts, language)
    probabilities, threshold = kinship(texts, counts, words, space, rule), rule.threshold
    groups = trusted(
        group(probabilities, threshold, documents), bool(np.median(words) < scaled(_SHORT_WORDS, language))
    )

    if choices.measure == LIKENESS:
        used = _chosen(counts, vocabulary, choices)
        values = within_corpus(space.shrunk_vectors(counts).compress(used, axis=1))
        rates, namer = common_habits(counts, used, vocabulary, texts)
    else:
        values, (rates, namer) = frequencies, common_words(frequencies, features)
    if values.shape[1] < 2:
        fix = f"Lower {option('--culling')}" if choices.culling else "Give longer texts in one language"
        raise InputError(f"{corpus.source}: its texts have too few words in common to be measured. {fix}.")
    measure = MEASURES[choices.measure]
    distances = measure.distances(values.astype(float, copy=False))
    # 1 less a cosine is already half a squared distance.
    places, shares = scaling(2 * distances if choices.measure in (LIKENESS, "cosine") else distances**2)
    nearest = (distances + np.diag(np.full(len(texts), np.inf))).argmin(axis=1).tolist()
    numbers = {at: each.number for each in groups for at in each.texts}
    remarks += repeat_notices(documents, labels, language) + _limits(words, language, request, choices, values.shape[1])
    remarks += [_SPLIT] * (len(groups) > 1 and len(groups[0].texts) >= _LARGE_GROUP)
    return Exploration(
        texts=[
            Text(d.place, d.author, numbers[at], labels[at], int(words[at]), x, y, nearest[at])
            for at, (d, (x, y)) in enumerate(zip(documents, places.round(6).tolist(), strict=True))
        ],
        distances=distances.round(10).tolist(),
        measure=choices.measure,
        measure_name=measure.name,
        features=values.shape[1],
        culling=choices.culling,
        sample=choices.sample,
        linkage=LINKAGE,
        tree=joins(distances),
        consensus=consensus(list(subset_trees(measure, values))),
        consensus_trees=TREES,
        axes=[axis(along, share, rates, namer) for along, share in zip(places.T, shares, strict=True)],
        groups=groups,
        threshold=threshold,
        strays=strays(groups, probabilities, documents),
        language=language,
        model=model_summary(model),
        population=Population(f"the corpus's own {len(texts):,} texts"),
        warnings=corpus_notices(corpus) + skipped + remarks,
        files=corpus_summaries(corpus, "text"),
        case=ExploringRun(model, request, {"Texts": corpus}, features=features, frequencies=frequencies),
    )


def _features(model: Trained, texts: Sequence[str], language: str) -> tuple[VectorStage, bool, list[Notice]]:
    """The vector stage for the form that all the texts can be read in, and whether it is the model's."""
    lacking = [found for text in texts if (found := lacks([text], language))]
    needed, least = form_without(set().union(*lacking)), model.familiarity.vocabulary.form
    form, notices = max(needed, least, key=FORMS.index), []
    if form != least:
        message = (
            f"{len(lacking):,} of the {len(texts):,} texts lack letter case or punctuation. So that this does not draw "
            f"them together, all were compared without {'either' if form == 'bare' else 'letter case'}."
        )
        notices.append(Notice("reduced_form", message))
    if scorer := models_scorer(model, language, form):
        return scorer.space, True, notices
    message = (
        "No model of how such texts vary was at hand, so they were measured only against each other. "
        "Subject and genre then count for more, and the groups are less sure."
    )
    return Scorer.of_texts(texts, language, form).space, False, [*notices, Notice("own_features", message)]


def _chosen(counts: Array, vocabulary: Vocabulary, choices: Choices) -> Array:
    used, totals = survives((counts > 0).sum(axis=0), len(counts), choices.culling), counts.sum(axis=0, dtype=float)
    for view in vocabulary.slices if choices.words else ():
        used[view][np.argsort(-totals[view] * used[view], kind="stable")[choices.words :]] = False
    return used


def _limits(words: Array, language: str, request: Request, choices: Choices, features: int) -> list[Notice]:
    least = scaled(_SHORT_WORDS, language)
    short = int((words < least).sum())
    said = {
        "short_texts": short
        and f"{short:,} of the {len(words):,} texts have under {least:,} {length_unit(language)}. Such texts often lie "
        "apart from their author's others, or with another's, so the groups do not count the writers.",
        "few_texts": len(words) < FEW_TEXTS
        and f"{len(words)} texts say little about how writers differ, so the groups are a rough guide. "
        f"Add texts of the same kind, or weigh two of them with {command('verify')}.",
        "fewer_words": features < (choices.words or 0)
        and f"Only {features:,} of the {choices.words:,} words that were asked for could be used.",
        "options_unused": (request.reference or request.excluded or request.kind)
        and (
            f"Exploring sets the texts against each other, so {option('--reference')}, {option('--exclude-author')} "
            f"and {option('--kind')} change nothing."
        ),
    }
    return [Notice(code, message) for code, message in said.items() if isinstance(message, str) and message]
