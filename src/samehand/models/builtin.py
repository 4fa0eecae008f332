"""The models that ship with samehand."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from samehand.core.errors import InputError
from samehand.core.spelling import in_terminal, option
from samehand.models.trained import Trained, load_model
from samehand.text.language import UNDETERMINED, close_relatives, get_language, is_ordinary_danish, plausible_languages

if TYPE_CHECKING:
    from samehand.methods.builtin_member import Lent

BUILTIN_FOLDER = Path(__file__).parent / "data"
# A guess: under about 200 words, relatives are plausible for want of text, and the likeliest is taken.
_CHARACTERS_TO_ASK = 1200


def builtin_languages() -> list[str]:
    return list(_languages_in(BUILTIN_FOLDER))


@cache
def _languages_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.samehand") if path.stem != UNDETERMINED)


def names_builtin(model: str | PathLike[str]) -> bool:
    """Whether this is a language's code, as in ``-m en``. A file of that name comes first."""
    return fspath(model).lower() in builtin_languages() and not Path(model).is_file()


def model_at(place: str | PathLike[str], read: Callable[[Path], Trained] = load_model) -> Trained:
    if names_builtin(place):
        return builtin_model(fspath(place).lower())
    if re.fullmatch("[A-Za-z]{2,3}", fspath(place)) and not Path(place).is_file():
        raise InputError(f"{place}: is neither a model file nor one of: {', '.join(builtin_languages())}.")
    return read(Path(place))


def settle_language(texts: Sequence[str], others: Sequence[str] = (), *, has_reference: bool = False) -> str:
    """The language to analyse ``texts`` in. The job's ``others`` help to choose among the plausible ones."""
    found, built_in = plausible_languages(texts), builtin_languages()
    if len(found) > 1 and others:
        found = [code for code in plausible_languages([*texts, *others]) if code in found] or found
    if not found or (has_reference and found[0] not in built_in):
        return found[0] if found else UNDETERMINED
    relatives = close_relatives(found)
    if len(relatives) == 1:
        return next((code for code in found if code in built_in), found[0])
    if "da" in relatives and is_ordinary_danish([*texts, *others]):
        return "da"
    if set(relatives) & set(built_in) and sum(map(len, [*texts, *others])) >= _CHARACTERS_TO_ASK:
        raise InputError(
            f"the text could be in {' or '.join(get_language(code).name for code in relatives)}, which are hard "
            f"to tell apart. Say which, with {' or '.join(map(_choosing, relatives))}."
        )
    return found[0]


def _choosing(code: str) -> str:
    return f"{option('--language')} {in_terminal(code, f'set to {get_language(code).name}')}"


def builtin_path(language: str) -> Path:
    if language not in builtin_languages():
        raise InputError(
            f"the text is in {get_language(language).name}, and the built-in models cover only "
            f"{', '.join(builtin_languages())}. {option('--reference', 'Give')} with other people's texts in that "
            f"language{in_terminal(', or train a model with `samehand train` and give --model')}. If the language is "
            f"wrong, {option('--language', 'give')}."
        )
    return BUILTIN_FOLDER / f"{language}.samehand"


@lru_cache(maxsize=2)
def builtin_model(language: str) -> Trained:
    return load_model(builtin_path(language), probe=False)


def lend(language: str, file: str | None) -> "Lent | None":
    """For the ensemble, from ``file`` or else the language's built-in model. None if there is neither."""
    from samehand.methods.builtin_member import Lent

    if file is None and language not in builtin_languages():
        return None
    model = builtin_model(language) if file is None else load_model(Path(file), probe=False)
    if model.method.scorer is None or model.language != language:
        raise InputError(f"The builtin setting needs a model of the general method in {language}, and {file} is not.")
    return Lent(model.method.scorer, model.seen)


def any_language_model() -> Trained:
    """Only a fusion and a calibration, for a reference that brings its own features."""
    return load_model(BUILTIN_FOLDER / f"{UNDETERMINED}.samehand", probe=False)
