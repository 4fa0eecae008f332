"""What every request with texts may say."""

from abc import abstractmethod
from typing import Any

from pydantic import ConfigDict, Field, create_model

from samehand.api import Model
from samehand.api.options import OFFERS

OPTIONS: dict[str, Any] = {
    name: (offer.given_as, offer.given_as()) if offer.given_as in (bool, list[str]) else (offer.given_as | None, None)
    for name, offer in OFFERS.items()
    if offer.web
}
_Options = create_model("_Options", __config__=ConfigDict(extra="forbid"), **OPTIONS)


class Order(_Options):  # type: ignore[misc, valid-type]
    authors: dict[str, dict[str, str]] = Field({})
    """For each field of texts, the right author of a text or of all that an author has, by the preview's names."""
    run_id: str | None = Field(None, alias="run", max_length=100)
    page: bool = False

    @abstractmethod
    def run(self, model: Model | None) -> dict[str, Any]: ...
