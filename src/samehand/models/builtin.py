"""The models that ship with samehand."""

from functools import lru_cache
from pathlib import Path

from samehand.core.errors import InputError
from samehand.models.trained import Trained, load_model
from samehand.text.language import UNDETERMINED, get_language

BUILTIN_FOLDER = Path(__file__).parent / "data"


def builtin_languages() -> list[str]:
    return sorted(path.stem for path in BUILTIN_FOLDER.glob("*.samehand") if path.stem != UNDETERMINED)


def builtin_path(language: str) -> Path:
    if language not in builtin_languages():
        raise InputError(
            f"the text is in {get_language(language).name}, and the built-in models cover only "
            f"{', '.join(builtin_languages())}. Give --reference with other people's texts in that language, "
            "or train a model with `samehand train` and give --model. If the language is wrong, give --language."
        )
    return BUILTIN_FOLDER / f"{language}.samehand"


@lru_cache(maxsize=2)
def builtin_model(language: str) -> Trained:
    return load_model(builtin_path(language), probe=False)


def any_language_model() -> Trained:
    """Only a fusion and a calibration, for a reference that brings its own features."""
    return load_model(BUILTIN_FOLDER / f"{UNDETERMINED}.samehand", probe=False)
