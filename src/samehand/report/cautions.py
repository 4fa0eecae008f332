"""Warnings as a short answer gives them: each kind once, the gravest first, and in plain words."""

import re
from collections.abc import Sequence

from samehand.core.notices import Notice, cap_of
from samehand.core.problems import grouped
from samehand.report.wording import count

# A message with one of these words is for the details.
_TECHNICAL = re.compile(
    r"\b(Cllr|AUC|ELUB|cohort|calibration|validation|trials|pooled|line-up|tagger)\b", re.IGNORECASE
)
GISTS = {
    "language_mismatch": "The texts are not all in one language.",
    "wrong_language": "The texts were read as the wrong language.",
    "mixed_languages": "A text is partly in another language.",
    "unfamiliar_kind": "samehand was not tested on this kind of text.",
    "different_kinds": "The texts seem to be of different kinds.",
    "exhibits_disagree": "The questioned files disagree, so the result does not hold for each.",
    "questioned_pooled": "The questioned files were weighed together, as one person's.",
    "others_fit_better": "Other writers fit the text better than the known writer does.",
    "one_known_decides": "The result hangs on a single known file.",
    "known_text_disagrees": "A known text is unlike the others.",
    "several_known_authors": "The known texts may be by several people, and were not used.",
    "doubtful_authors": "Some authors' names may be mixed up.",
    "authors_corrected": "Some authors' names were corrected by hand.",
    "names_may_match": "Some names may be one student's, and were kept apart.",
    "names_joined": "Some names were taken as one student's.",
    "already_in_class": "The class already had some of these texts.",
    "prepared_files_gone": "The prepared corpus could not be checked against its files.",
    "prepared_otherwise": "The prepared corpus had to be placed afresh.",
    "candidates_alike": "The candidates are hard to tell apart.",
    "candidate_left_out": "A candidate was left out.",
    "candidate_in_cohort": "samehand learned from a candidate's own texts, which may tilt the result.",
    "one_file_a_candidate": "Each file was taken as one candidate.",
    "sample_from_document": "Parts of the document were given as a candidate's own.",
    "short_text": "There is little text to go on.",
    "short_texts": "Some texts are too short to group well.",
    "groups_may_split": "One writer may be split into several groups.",
    "few_texts": "There are too few texts for sure groups.",
    "one_text": "A single text may show its subject more than its writer.",
    "repeated_texts": "Some texts repeat each other.",
    "copied_passage": "Passages that the texts share were left out.",
    "duplicate": "A text that repeats another was left out.",
    "skipped_file": "Some files were skipped.",
    "much_left_out": "Much of a file was left out.",
    "garbled": "A text has garbled words.",
    "markup": "A text holds markup or code.",
    "mail_headers": "A text holds mail headers.",
    "chat_stamps": "A text holds chat stamps.",
    "mixed_script": "A text mixes alphabets.",
    "lookalike_letters": "A text had look-alike letters, which were put right.",
    "encoding_repaired": "A file's damaged letters were repaired.",
    "shared_form": "Missing capitals or punctuation may mislead.",
    "form_as_habit": "Missing capitals or punctuation counted as a habit.",
    "reduced_form": "Some texts lack capitals or punctuation, so those were ignored in all.",
    "only_old_prose": "In this language samehand was tested only on old prose.",
    "borrowed_calibration": "The strength of the result rests on tests in other languages.",
    "own_features": "The texts could be measured only against each other, so the groups are less sure.",
    "rates_from_model": "The error rates come from tests on other writers, and may not hold for this class.",
    "own_author_in_cohort": "samehand learned mostly from these same writers, so the result is limited to weak.",
    "author_in_averages": "The writer whom you named could not be left out of what samehand learned.",
    "author_not_found": "The writer whom you asked to leave out was not found.",
    "reference_unlike": "The reference is of another kind of text, and was not used.",
    "small_reference": "The reference is too small.",
    "reference_not_validated": "The reference has too few named writers to test the result on.",
    "reference_not_cohort": "This method uses a reference only to adjust the strength of the result.",
    "validation_shorter": "The error rates are for shorter texts than these.",
    "suspect_in_reference": "The known writer was left out of the reference.",
    "case_in_reference": "This case's texts were left out of the reference.",
    "reference_texts_left_out": "Some reference texts were left out.",
    "fewer_reference_writers": "Some of the reference's writers were left out.",
    "fewer_writers_tested": "The error rates count only some of the reference's writers.",
    "seen_in_training": "The model was trained on some of these texts, so the figures are optimistic.",
    "authors_not_separated": "Training and testing share authors, so the figures are optimistic.",
    "few_writers": "The figures rest on very few writers, and may be far too good.",
    "seen_by_builtin": "The figures leave out the built-in scorer where it had learned from the texts.",
    "no_evidence": "Its tests found no reliable evidence, so it never takes a side.",
    "no_tagger": "Parts of speech could not be used in this language.",
    "fewer_words": "Fewer words could be used than you asked for.",
    "options_unused": "Some options changed nothing.",
}
"""By code, gravest first. None names a file or a person."""
_RANKS = {code: rank for rank, code in enumerate(GISTS)}


def in_full(notices: Sequence[Notice]) -> list[str]:
    return [
        _gist(first)
        if _TECHNICAL.search(first.message)
        else first.message + f" The details have {count(len(rest), 'more warning')} like this." * bool(rest)
        for first, *rest in _by_kind(notices)
    ]


def in_brief(notices: Sequence[Notice]) -> list[str]:
    return [_gist(alike[0]) for alike in _by_kind(notices)]


def _gist(notice: Notice) -> str:
    return GISTS.get(notice.code, notice.message)


def _by_kind(notices: Sequence[Notice]) -> list[list[Notice]]:
    """Those that limit the result come first."""
    kinds = grouped(notices, lambda notice: notice.code).values()
    return sorted(kinds, key=lambda alike: (cap_of(alike), _RANKS.get(alike[0].code, 0)))
