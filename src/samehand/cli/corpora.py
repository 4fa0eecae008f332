"""Commands that train and measure on corpora."""

from dataclasses import asdict, dataclass
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand import api
from samehand.cli import options as o
from samehand.cli.console import Command, Output, write_outputs
from samehand.core.errors import InputError, about
from samehand.core.notices import skipped_notices
from samehand.core.output import require_writable
from samehand.core.problems import Corpus
from samehand.methods import make_method
from samehand.methods.base import Method
from samehand.models.trained import require_storable
from samehand.report import plain
from samehand.report.html.measures import study_html, validation_html
from samehand.report.measures import (
    prediction_json,
    prediction_text,
    scores_json,
    scores_text,
    validation_json,
    validation_text,
)
from samehand.report.models import card_json, card_text
from samehand.report.study import study_json, study_text
from samehand.research.score import differences
from samehand.research.train import rehearse_saving
from samehand.research.validate import read_folds


@dataclass
class FitOptions:
    settings: o.Settings = None
    seed: o.Seed = 0
    language: o.Language = None
    encoding: o.Encoding = None
    keep_all: o.KeepAll = False
    jobs: o.Jobs = None
    scheduler: o.Scheduler = None

    def method(self, name: str | None, **defaults: object) -> Method[Any]:
        return make_method(name, self.jobs, {**defaults, "seed": self.seed, **o.read_settings(self.settings)})

    def read(self, corpus: Path) -> Corpus:
        return api.read_corpus(corpus, encoding=self.encoding, keep_all=self.keep_all)


def train(
    corpus: o.CorpusPath,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    method: o.MethodName = None,
    resume: o.Resume = False,
    json: o.Json = False,
    **options: Any,
) -> Output:
    """Fit a method to a corpus, calibrate it, and save the model."""
    given = FitOptions(**options)
    chosen = given.method(method)
    checkpoint = output.with_name(f"{output.name}.search")
    if "checkpoint" in chosen.get_params():
        chosen.set_params(checkpoint=str(checkpoint), resume=resume)
    elif resume:
        raise InputError(f"--resume continues a genetic search, and {chosen.name} has none. Leave it out.")
    require_storable(chosen, output)
    require_writable(output)
    read = given.read(corpus)
    with about(output):
        rehearse_saving(read, chosen, given.language)
    with api.on_cluster(given.scheduler):
        model = api.train(read, chosen, language=given.language, jobs=given.jobs)
    model.save(output)
    if "checkpoint" in chosen.get_params():
        checkpoint.unlink(missing_ok=True)
    skipped = skipped_notices(read.skipped)
    if json:
        warnings = [asdict(notice) for notice in (*model.card.notices, *skipped)]
        return card_json(model.trained) | {"path": str(output), "warnings": warnings}
    return plain.sections(card_text(model.trained), plain.warnings(skipped), plain.harmless(f"Saved {output}"))


def predict(
    corpus: o.CorpusPath,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the answers.")],
    model: o.ModelFile = None,
    code: o.Code = None,
    resume: o.Resume = False,
    language: o.Language = None,
    encoding: o.Encoding = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
) -> Output:
    """Answer every problem, in PAN's answers.txt or answers.jsonl."""
    loaded, read = o.model_with(model, code), api.read_corpus(corpus, encoding=encoding)
    with api.on_cluster(scheduler):
        result = api.predict(read, output, model=loaded, language=language, jobs=jobs, resume=resume)
    return prediction_json(result) if json else prediction_text(result)


def score(
    answers: Annotated[list[Path], Argument(metavar="ANSWERS...", help="Several are compared with the first.")],
    truth: Annotated[Path, Argument(metavar="TRUTH", help="A truth file or a corpus folder.")],
    details: o.Details = False,
    json: o.Json = False,
) -> Output:
    """Give PAN's measures for answer files, and paired bootstrap differences between them."""
    systems = [api.score(file, truth) for file in answers]
    gaps = differences(systems) if len(systems) > 1 else []
    return scores_json(systems, gaps) if json else scores_text(systems, gaps, details=details)


def validate(
    corpus: o.CorpusPath,
    method: o.MethodName = None,
    model: Annotated[Path | None, Option("--model", "-m", metavar="FILE", help="A model to test, such as en.")] = None,
    code: o.Code = None,
    folds: o.Folds = "5",
    export: Annotated[Path | None, Option(metavar="DIR", help="Write the problems, folds and answers.")] = None,
    details: o.Details = False,
    json: o.Json = False,
    report: o.Report = None,
    **options: Any,
) -> Output:
    """Cross-validate a method, or test a trained model."""
    given = FitOptions(**options)
    read_folds(folds)
    chosen = given.method(method) if model is None or method or given.settings else None
    loaded, seed = o.model_with(model, code), chosen.seed if chosen else given.seed
    read = given.read(corpus)
    with api.on_cluster(given.scheduler):
        result = api.validate(
            read, chosen, model=loaded, folds=folds, language=given.language, seed=seed, jobs=given.jobs, export=export
        )
    write_outputs((report, lambda: validation_html(result)))
    return validation_json(result) if json else validation_text(result, details=details)


def study(
    corpus: o.CorpusPath,
    folds: o.Folds = "oob",
    details: o.Details = False,
    json: o.Json = False,
    report: o.Report = None,
    **options: Any,
) -> Output:
    """Compare the differential method's variants and feature groups, with significance tests."""
    given = FitOptions(**options)
    read_folds(folds)
    chosen = given.method("differential", groups="all")
    with api.on_cluster(given.scheduler):
        result = api.study(given.read(corpus), folds=folds, language=given.language, **chosen.get_params())
    write_outputs((report, lambda: study_html(result)))
    return study_json(result) if json else study_text(result, details=details)


_fitting = partial(o.with_options, signature(FitOptions).parameters.values())
COMMANDS: list[Command] = [_fitting(train), predict, score, _fitting(validate), _fitting(study)]
