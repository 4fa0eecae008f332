"""The errors that samehand raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input or usage. The message names the file, the cause and the fix.

    Examples
    --------
    >>> try:
    ...     samehand.read_texts(Path("missing.txt"))
    ... except samehand.InputError as error:
    ...     print("missing.txt" in str(error))
    True
    """


def unknown_choice(what: str, given: object, valid: Iterable[object]) -> InputError:
    return InputError(f"Unknown {what} {given!r}. Choose from: {', '.join(map(str, valid))}.")


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the extra "{extra}". In samehand\'s folder, run: pip install ".[{extra}]"')


@contextmanager
def refusing(message: str, *causes: type[Exception]) -> Iterator[None]:
    """Turn a library's errors into bad input. An InputError already has its message, and passes."""
    try:
        yield
    except InputError:
        raise
    except causes as error:
        raise InputError(message) from error


@contextmanager
def about(source: object) -> Iterator[None]:
    """Put a file's name before the errors of code that sees only its content."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(source)):
            raise
        raise InputError(f"{source}: {error}") from error
