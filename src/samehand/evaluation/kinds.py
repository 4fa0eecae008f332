"""The names of the signs by which a method tells its calibration what kind of case it saw."""

GAP, FAMILIAR, REFERENCE_SHARE = "gap", "familiar", "reference share"
NOVELTY = ("least novelty", "most novelty")
# On set topics the first is much the better, so a labelled reference may weigh these two anew.
ADJUSTABLE = ("likeness against the cohort", "likeness within the kind, against the cohort")
TWO_KINDS = "two kinds of text"


def share_of(kind: str) -> str:
    return f"share of {kind}"
