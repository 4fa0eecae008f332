"""The page's fields and questions, which its messages name in place of flags and commands."""

LABELS = {
    "--assignment": "Assignment",
    "--author": "Speaker",
    "--candidates": "Candidates",
    "--class": "Keep this class through the term",
    "--culling": "Culling",
    "--encoding": "Text encoding",
    "--exclude-author": "Leave out of the comparison",
    "--flag-rate": "Honest texts that may be flagged",
    "--keep-all": "Keep quotations",
    "--kind": "Kind of text",
    "--known": "Known texts",
    "--known-author": "Speaker in the known texts",
    "--language": "Language",
    "--mask-content": "Mask content words",
    "--measure": "Measure",
    "--method": "Method",
    "--name-matches": "Name a closer classmate",
    "--prior": "Probability beforehand",
    "--prior-none": "Probability of none beforehand",
    "--read-as": "Read it as",
    "--reference": "Reference texts",
    "--sample": "Sample length",
    "--since": "Messages since",
    "--until": "Messages until",
    "--words": "Number of words",
}
QUESTIONS = {"verify": "Did the writer of these known texts also write this one?"}
_VERBS = {"give": "set", "drop": "clear", "leave out": "clear", "use": "tick"}


def label_of(field: str) -> str:
    return LABELS.get(f"--{field.replace('_', '-')}", field)


def field_named(flag: str, verb: str) -> str:
    """The page's `Speller`."""
    if flag in QUESTIONS:
        return f"the question “{QUESTIONS[flag]}”"
    if not verb:
        return f"“{LABELS[flag]}”"
    action = "add" if (verb.lower(), flag) == ("give", "--reference") else _VERBS[verb.lower()]
    return f"{action.capitalize() if verb[0].isupper() else action} “{LABELS[flag]}”"
