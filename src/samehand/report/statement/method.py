"""Each method in plain words, and the works that a statement may cite."""

import re

WORKS = {
    "Bartoli et al. 2015": "Bartoli, A., Dagri, A., De Lorenzo, A., Medvet, E. and Tarlao, F. (2015). An author "
    "verification approach based on differential features. Notebook for PAN at CLEF 2015.",
    "Brümmer and du Preez 2006": "Brümmer, N. and du Preez, J. (2006). Application-independent evaluation of speaker "
    "detection. Computer Speech and Language 20(2–3), 230–275.",
    "ENFSI 2015": "European Network of Forensic Science Institutes (2015). ENFSI Guideline for Evaluative Reporting "
    "in Forensic Science.",
    "Hatch et al. 2006": "Hatch, A. O., Kajarekar, S. and Stolcke, A. (2006). Within-class covariance normalization "
    "for SVM-based speaker recognition. Interspeech 2006.",
    "Koppel and Winter 2014": "Koppel, M. and Winter, Y. (2014). Determining if two documents are written by the same "
    "author. Journal of the Association for Information Science and Technology 65(1), 178–187.",
    "Moreau et al. 2014": "Moreau, E., Jayapal, A. and Vogel, C. (2014). Author verification: exploring a large set "
    "of parameters using a genetic algorithm. Notebook for PAN at CLEF 2014.",
    "Morrison 2013": "Morrison, G. S. (2013). Tutorial on logistic-regression calibration and fusion: converting a "
    "score to a likelihood ratio. Australian Journal of Forensic Sciences 45(2), 173–197.",
    "Nini et al. 2024": "Nini, A., Halvani, O., Graner, L., Gherardi, V. and Ishihara, S. (2024). Authorship "
    "verification based on the likelihood ratio of grammar models. arXiv:2403.08462v1.",
    "Potha and Stamatatos 2017": "Potha, N. and Stamatatos, E. (2017). An improved impostors method for authorship "
    "verification. In Experimental IR Meets Multilinguality, Multimodality, and Interaction (CLEF 2017).",
    "Stamatatos 2017": "Stamatatos, E. (2017). Authorship attribution using text distortion. Proceedings of the 15th "
    "Conference of the European Chapter of the Association for Computational Linguistics, 1138–1149.",
    "Vergeer et al. 2016": "Vergeer, P., van Es, A., de Jongh, A., Alberink, I. and Stoel, R. (2016). Numerical "
    "likelihood ratios outputted by LR systems are often based on extrapolation: when to stop extrapolating? "
    "Science and Justice 56(6), 482–491.",
}

_COUNTS = "counts common words, short runs of words and of letters, and patterns of capitals and punctuation"
_LIKENESS = (
    f"{_COUNTS}, and measures how far the questioned and the known texts depart from other people's writing in the "
    "same ways. Differences that are usual within one person's writing count for less (after Hatch et al. 2006)"
)
_OWN = "The combination is the program's own, and is described in its documentation."
_OVERLAP = "measures how many runs of four characters the questioned and the known texts share"
_SEARCH = "compares runs of characters, words and word classes, with settings chosen on training cases"
_DOES = {
    "general": f"{_LIKENESS}. A small neural network also weighs each of these features. It was trained on pairs of "
    f"texts chosen so that a shared subject gives little sign of a shared writer. {_OWN}",
    "similarity": f"{_COUNTS}. It measures how alike the questioned and the known texts are in these, beside how "
    f"alike each is to other people's texts. {_OWN}",
    "impostors": "sets the known texts among similar texts by other people. Many times over, each time on a random "
    "part of the features, it ranks them by their likeness to the questioned text (after Koppel and Winter 2014, "
    "and Potha and Stamatatos 2017).",
    "lambdag": "masks the words that carry the subject, and asks whether the sequences that remain in the questioned "
    "text are better predicted from the known texts or from other people's (after Nini et al. 2024).",
    "differential": "measures how the questioned and the known texts differ in groups of features, such as words, "
    "letters, lengths and punctuation, and learns from cases of known authorship what such differences mean "
    "(after Bartoli et al. 2015).",
    "robust": f"{_OVERLAP} (after Moreau et al. 2014).",
    "fine-grained": f"{_SEARCH} (after Moreau et al. 2014).",
    "mixed": f"uses one of two strategies, chosen in training. One {_OVERLAP}. The other {_SEARCH} "
    "(after Moreau et al. 2014).",
}
_MEMBERS = {
    "likeness": f"{_LIKENESS}.",
    "steadiness": "asks whether punctuation differs by more than chance would explain.",
    "forest": _DOES["differential"],
    "builtin": "is the program's built-in scorer, if the language has one, which was trained on other collections of "
    "texts to tell the writer from the subject.",
    "impostors": _DOES["impostors"],
    "lambdag": _DOES["lambdag"],
}

FITTED = (
    "The method was fitted for this case on the reference alone. The exhibits took no part in that, nor did any "
    "reference writer who was named in the case or had one of its texts."
)
UNMASKED = "Content words were not masked, so the subject of the texts may have some effect on the ratio."
MASKS = "Content words were masked, as this method always does."
MASKED = (
    "Content words were masked, in the exhibits and the reference alike, and the ratio was calibrated on masked text. "
    "Grammar words, punctuation, capitals and the lengths of words remained (after Stamatatos 2017)."
)
CALIBRATION = (
    "The method gives a score, which has no meaning by itself. It is turned into a likelihood ratio by logistic "
    "regression on test cases whose writers are known (Morrison 2013). The ratio is then kept within bounds, so that "
    "it claims no more than the number of test writers can support (after Vergeer et al. 2016)."
)
RATIO = (
    "The likelihood ratio is the probability of the findings if the first proposition is true, divided by their "
    "probability if the second is. The findings are the measured likeness of style. A ratio above 1 favours the first "
    "proposition and one below 1 the second. Its strength is put into words on the scale in Appendix A, which is "
    "adapted from the guideline's (ENFSI 2015)."
)
MEASURES = (
    "Cllr is a cost that grows with every ratio that points the wrong way, and most with strong ones (Brümmer and du "
    "Preez 2006). AUC is how often a trial with one author comes out above a trial with two: 0.5 is chance, and 1 is "
    "perfect."
)


def described(name: str, members: str = "") -> str:
    """``members`` is an ensemble's setting of that name."""
    if name == "ensemble":
        named = re.split(r"[+,\s]+", members)
        parts = [f"One {does}" for member, does in _MEMBERS.items() if member in map(str.lower, named)]
        parts += [f"One is the examiner's own code, {code}." for code in named if ":" in code]
        return f"The method (“ensemble”) is a weighted sum of measures. {' '.join(parts)} {_OWN}"
    return f"The method (“{name}”) {_DOES[name]}" if name in _DOES else ""


def cited_in(text: str) -> list[str]:
    """The longest citation that fits is taken, since "Potha and Stamatatos 2017" ends with another."""
    cited = re.findall("|".join(map(re.escape, WORKS)), text)
    return [work for citation, work in WORKS.items() if citation in cited]
