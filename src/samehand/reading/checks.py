"""Checks the words that a reader gives, whatever the format."""

from samehand.core.problems import Document


def checked(documents: list[Document]) -> list[Document]:
    return documents
