"""Restores letters that were swapped for their doubles in another alphabet."""

from collections import Counter
from functools import cache

import regex

# For each of a text's alphabets, the foreign letters and the letters that they pass for.
_CYRILLIC, _AS_LATIN = "аеорсухіјѕһԁԛԝӏёїАВЕКМНОРСТХУІЈЅԚԜЁЇ", "aeopcyxijshdqwlëïABEKMHOPCTXYIJSQWËÏ"
_GREEK, _GREEK_AS_LATIN = "οόναιρυκχϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oóvaipukxcjABEZHIKMNOPTYX"
_GREEK_TWINS, _CYRILLIC_TWINS = "ορκχΑΒΓΕΗΚΜΟΠΡΤΦΧ", "оркхАВГЕНКМОПРТФХ"
_DOUBLES = {
    "Latin": dict(zip(_CYRILLIC + _GREEK + "օոսհց", _AS_LATIN + _GREEK_AS_LATIN + "onuhg", strict=True)),
    "Cyrillic": dict(zip(_AS_LATIN + _GREEK_TWINS, _CYRILLIC + _CYRILLIC_TWINS, strict=True)),
    "Greek": dict(zip(_GREEK_AS_LATIN + _CYRILLIC_TWINS + "а", _GREEK + _GREEK_TWINS + "α", strict=True)),
}
_ALPHABETS = (*_DOUBLES, "Armenian")
# Science writes these beside Latin letters, as in "TNFα" and "hν".
_SYMBOLS = set("ναιρυκχ")
# A letter that is foreign in this many different words was swapped throughout. A guess.
_HABITUAL = 5
_LEAST_LONE_WORDS = 3
_ROMAN_NUMERAL = regex.compile("[IVXLCM]{2}")


def restored(text: str) -> str:
    """The text, of the same length, with its words in one alphabet. Real foreign words stay."""
    if text.isascii():
        return text
    letters = set(text)
    if len({_alphabet(letter) for letter in letters} - {""}) < 2:
        return text
    own = _own_alphabet(text)
    doubles = _DOUBLES.get(own, {})
    if not letters & doubles.keys():
        return text
    mixed, foreign = _patterns(own)
    words = {word for word in mixed.findall(text) if _passes_for(word, own)}
    telling = (word for word in words if own != "Latin" or not set(word) & _SYMBOLS or word[1:-1].islower())
    swapped = Counter(letter for word in telling for letter in set(word) & doubles.keys())
    habitual = {letter for letter, count in swapped.items() if count >= _HABITUAL}
    table = str.maketrans(doubles)
    repairs = {word: word.translate(table) for word in words if habitual or own != "Latin" or not set(word) & _SYMBOLS}
    # A word made only of doubles is foreign if the foreign words next to it are.
    phrases = Counter(foreign.findall(text))
    lone = {phrase for phrase in phrases if _passes_for(phrase, own)}
    if habitual:
        habitual |= swapped.keys() | {twin for letter in habitual for twin in letter.swapcase()}
    if own == "Latin":
        cyrillic = {phrase for phrase in phrases if _alphabet(phrase[0]) == "Cyrillic"}
        if cyrillic <= lone and sum(phrases[phrase] for phrase in cyrillic) >= _LEAST_LONE_WORDS:
            habitual |= set(_CYRILLIC)
    whole = {phrase: phrase.translate(table) for phrase in lone if set(phrase) & doubles.keys() <= habitual}
    text = foreign.sub(lambda found: whole.get(found[0], found[0]), text) if whole else text
    return mixed.sub(lambda found: repairs.get(found[0], found[0]), text) if repairs else text


@cache
def _alphabet(letter: str) -> str:
    return next((name for name in _ALPHABETS if letter.isalpha() and regex.match(rf"\p{{{name}}}", letter)), "")


def _own_alphabet(text: str) -> str:
    """By the letters that have no double, since the others may all have been swapped."""
    counts: Counter[str] = Counter()
    for letter, count in Counter(text).items():
        if letter.isalpha() and not any(letter in doubles for doubles in _DOUBLES.values()):
            counts[_alphabet(letter)] += count
    return max(counts, key=counts.__getitem__, default="")


def _passes_for(words: str, own: str) -> bool:
    return not (own != "Latin" and _ROMAN_NUMERAL.match(words)) and all(
        letter in _DOUBLES[own] or _alphabet(letter) == own or not letter.isalpha() for letter in words
    )


@cache
def _patterns(own: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """A word with both own and foreign letters, and a run of wholly foreign words."""
    ours = rf"\p{{{own}}}"
    theirs = "".join(rf"\p{{{name}}}" for name in _ALPHABETS if name != own)
    start = r"(?<![\p{L}\p{M}])"
    word = rf"[{theirs}][{theirs}\p{{M}}]*+(?!\p{{L}})"
    return (
        regex.compile(rf"{start}(?:[{ours}\p{{M}}]++[{theirs}]|[{theirs}\p{{M}}]++{ours})[\p{{L}}\p{{M}}]*+"),
        regex.compile(rf"{start}{word}(?:[^\p{{L}}]{{1,12}}+{word}){{0,200}}"),
    )
