"""What the statement says. It speaks of the findings, and never in the examiner's name."""

from dataclasses import dataclass, replace
from itertools import pairwise

from samehand.evaluation.scale import SCALE, supports
from samehand.jobs.verify import Verification, WeighedCase
from samehand.reading.remarks import NOTES
from samehand.report import limits, reasons, validation, wording
from samehand.report.html import charts
from samehand.report.html.verification import checks, repeat_facts
from samehand.report.statement import Particulars, method
from samehand.report.statement.picture import picture
from samehand.report.statement.word import Blank, Break, Code, Quoted, Strong, Word
from samehand.text.language import get_language, length_unit
from samehand.text.tokens import count_words

_TITLE = "Statement on authorship"
_MOST_EXHIBITS_NAMED = 5


@dataclass
class Statement:
    result: Verification
    weighed: WeighedCase
    given: Particulars

    def __post_init__(self) -> None:
        self.word = Word(_TITLE, self.given.case, self.given.examiner)
        self.unit, self.compared = length_unit(self.result.language), limits.was_compared(self.result)
        self.several = sum(file["role"] == "questioned" for file in self.result.files) > 1
        self.texts = "the questioned text" + "s" * self.several
        self.writer = self.given.suspect or "the writer of the known texts"
        self.citing: list[str] = []
        self.skipped = [notice.message for notice in self.result.warnings if notice.code == "skipped_file"]

    def written(self) -> bytes:
        self._particulars()
        self._exhibits()
        self._propositions()
        if self.compared:
            self._method()
            self._validation()
        self._findings()
        self._conclusion()
        self._limits()
        self._declaration()
        self._appendices()
        return self.word.saved()

    def _particulars(self) -> None:
        rows = {
            "Case": self.given.case or Blank("Case name or number"),
            "Examiner": self.given.examiner or Blank("Examiner's name"),
            "Qualifications": Blank("Examiner's qualifications and experience"),
            "Instructions": Blank("Who asked for this examination, and what they said of the case"),
        }
        self.word.table("", [], [[Strong(name), value] for name, value in rows.items()], (1, 4))

    def _exhibits(self) -> None:
        word, result = self.word, self.result
        word.heading("Exhibits")
        word.paragraph(
            f"The known texts are said to be by {self.given.suspect or 'one person'}. The question is whether that "
            f"person wrote {self.texts}. ",
            Blank("When, how and from whom the exhibits were received"),
        )
        if self.compared:
            kind = f", and taken to be nearest in kind to {result.kind}" if result.kind else ""
            kind = f", as {result.kind}" if self.weighed.request.kind else kind
            word.paragraph(
                f"The texts were analysed in {get_language(result.language).name}{kind}. The analysis used "
                f"{result.words.questioned:,} questioned and {result.words.known:,} known {self.unit}."
            )
        word.paragraph("Files that could not be used are not listed here, but under Limits." * bool(self.skipped))
        rows: list[list[object]] = []
        for role in ("questioned", "known"):
            lengths: dict[str, int] = {}
            for document in getattr(self.weighed.case, role):
                words = count_words([document.text], result.language)
                lengths[document.name] = lengths.get(document.name, 0) + words
            for file in (file for file in result.files if file["role"] == role):
                notes = [f"Left out: {wording.left_out_text(file['left_out'])}"] * bool(file["left_out"])
                notes += [f"Warning: {NOTES.get(code, code)}" for code in file["flaws"]]
                notes += ["Not used: see the warnings under Limits"] * (file["name"] not in lengths)
                lines = [Code(file["sha256"]) if file["sha256"] else "No hash was recorded", *notes]
                cell = (file["name"], *(part for line in lines for part in (Break(), line)))
                rows.append([role.title(), cell, f"{lengths.get(file['name'], 0):,}"])
        caption = "The exhibits. A SHA-256 hash changes if anything in the file changes."
        word.table(caption, ["Role", "File and hash", self.unit.title()], rows, (23, 116, 21))

    def _propositions(self) -> None:
        word, population = self.word, self.result.population
        word.heading("Propositions")
        wrote = f"{self.texts.capitalize()} {'were' if self.several else 'was'} written by"
        word.paragraph("The examination concerns two propositions.", with_next=True)
        word.paragraph(Strong("First: "), f"{wrote} {self.writer}.", style="Indented", with_next=True)
        word.paragraph(Strong("Second: "), f"{wrote} someone else, from the relevant population.", style="Indented")
        word.paragraph(
            "Below, “one author” means the first proposition, and “two” or “different authors” the second."
            * self.compared
        )
        word.paragraph(
            f"The relevant population is the people who could otherwise have written {self.texts}. Here it is: ",
            self.given.population.removesuffix(".") or Blank("Describe those people"),
            ".",
        )
        if not self.compared:
            return
        if self._used_reference():
            word.paragraph(
                f"In the analysis, that population is represented by {population.description}. The ratio holds for "
                "it only so far as those writers are like it. ",
                Blank("How the reference texts were chosen"),
            )
        else:
            others = "the model's training writers" if self.weighed.referenced else population.description
            word.paragraph(
                "No sample of that population was used. In its place the analysis used "
                f"{others}, who were not chosen for this case. People who share a workplace, a "
                "schooling or a dialect can write more alike than these do, so the ratio for the relevant population "
                "may differ. Before the ratio is relied on, the analysis should be repeated with a reference of "
                "texts of the same kind by named members of that population."
            )

    def _used_reference(self) -> bool:
        """A method with no cohort uses a reference only if it is validated on it."""
        population = self.result.population
        has_use = self.weighed.model.method.writers or population.error_rates
        return self.weighed.referenced and bool(has_use)

    def _method(self) -> None:
        word, model = self.word, self.result.model
        word.heading("Method")
        word.paragraph(
            f"The texts were compared with the program samehand {model['samehand_version']} and the model "
            f"“{model['name']}”. The comparison is of style: habits of wording, spelling and punctuation."
        )
        described = method.described(model["method"], self.weighed.model.settings().get("members", ""))
        word.paragraph(described or Blank(f"Describe the method “{model['method']}”, which is not the program's own"))
        word.paragraph(f"{method.CALIBRATION} {limits.bounds_sentence(self.result)}")
        word.paragraph(method.RATIO)
        self.citing += [described, method.CALIBRATION, method.RATIO]

    def _validation(self) -> None:
        word, result = self.word, self.result
        word.heading("Validation")
        word.paragraph(validation.validation_sentence(result))
        word.paragraph(method.MEASURES)
        self.citing.append(method.MEASURES)
        word.paragraph(f"How often such evidence was wrong: {wording.how_often_wrong(result)}.")
        ratio = wording.ratio_text(result.log10_lr)
        chart = charts.tippett(self.weighed.validation, result.log10_lr)
        word.figure(
            f"Tippett plot. {charts.TIPPETT_READING}",
            picture(replace(chart, height=260)),
            f"Tippett plot with curves for {' and for '.join(series.name for series in chart.series)}. "
            f"A vertical line marks this case's likelihood ratio of {ratio}.",
        )

    def _findings(self) -> None:
        word, result = self.word, self.result
        word.heading("Findings")
        if not self.compared:
            word.paragraph("The texts could not be compared, for the reasons given under Limits.")
            return
        together = " for the questioned texts together" * self.several
        word.paragraph(
            f"The likelihood ratio{together} is ",
            Strong(wording.ratio_text(result.log10_lr)),
            f". {limits.bound_sentence(result)}".rstrip(),
        )
        if pieces := wording.circumstances(result).get("Pieces"):
            word.paragraph(f"The {pieces}.")
        for title, (sentence, table) in checks(result).items():
            word.heading(title, "Heading 2")
            word.paragraph(sentence, with_next=True)
            word.table(title, *table)
        if result.evidence:
            word.heading("What the score rests on", "Heading 2")
            word.paragraph(
                f"The ratio comes from the method's score, which is the sum of the parts below. "
                f"{reasons.family_note(result.evidence)}",
                with_next=True,
            )
            word.table("The parts of the score", *reasons.family_table(result.evidence))
            word.paragraph(f"{reasons.summary(result.evidence)} {reasons.habit_note(result.evidence, self.unit)}")
            for side, title in reasons.TITLES.items():
                word.table(title, *reasons.habit_table(result.evidence, side, self.unit), (46, 15, 26, 23, 20, 30))

    def _conclusion(self) -> None:
        word, result = self.word, self.result
        word.heading("Conclusion")
        if not self.compared:
            word.paragraph(Strong("Nothing was compared, so there are no findings to support either proposition."))
            return
        someone = "someone else" + " from the relevant population" * self._used_reference()
        likelier, other = (someone, self.writer) if result.supports == "different" else (self.writer, someone)
        favoured, rival = f"{likelier} wrote {'them' if self.several else self.texts}", f"{other} did"
        ratio = wording.ratio_text(result.log10_lr)
        if result.supports == "neither":
            verdict = f"The findings support neither the proposition that {favoured} nor the proposition that {rival}."
            size = f"The likelihood ratio is {ratio}. A ratio between 1/2 and 2 counts as support for neither."
        else:
            verdict = (
                f"The findings give {result.strength} support for the proposition that {favoured}, rather than the "
                f"proposition that {rival}."
            )
            first, second = ("first", "second") if result.supports == "same" else ("second", "first")
            size = (
                f"The findings are about {wording.ratio_text(abs(result.log10_lr))} times as probable if the "
                f"{first} proposition is true as if the {second} is."
            )
        if self.several:
            verdict = f"If one person wrote all the questioned texts, t{verdict[1:]}"
        if apart := self._exhibits_apart():
            verdict += " That does not hold for each text alone."
        word.paragraph(Strong(verdict), f" {size} {limits.bound_sentence(result)}".rstrip())
        word.paragraph(apart)
        if not self._used_reference():
            word.paragraph(
                "“Someone else” here is a writer like the model's own, not one from the relevant population."
            )
        word.paragraph(limits.weak_validation_sentence(result))
        word.paragraph(limits.NOT_A_PROBABILITY, self._posterior())
        if result.warnings:
            word.paragraph("This conclusion must be read with the warnings under Limits.")

    def _exhibits_apart(self) -> str:
        if not self.several:
            return ""
        views = {"same": "supports the first proposition", "different": "supports the second proposition"}
        apart = [
            f"{exhibit['name']} {views.get(supports(exhibit['log10_lr']), 'supports neither')} "
            f"(ratio {wording.ratio_text(exhibit['log10_lr'])})"
            for exhibit in self.result.exhibits
            if exhibit["log10_lr"] is not None and supports(exhibit["log10_lr"]) != self.result.supports
        ]
        if not apart:
            return ""
        more = len(apart) - _MOST_EXHIBITS_NAMED
        named = "; ".join(apart[:_MOST_EXHIBITS_NAMED]) + f"; and {more} more differ, as the findings show" * (more > 0)
        return f"Taken alone, {named}."

    def _posterior(self) -> str:
        if not self.weighed.request.prior_given:
            return ""
        return (
            f" A prior probability of {self.result.prior * 100:g}% for the first proposition was supplied, and is not "
            f"a finding. With it, the probability after these findings would be "
            f"{wording.percent_text(self.result.probability)}."
        )

    def _limits(self) -> None:
        self.word.heading("Limits")
        for notice in self.result.warnings:
            if notice.code != "skipped_file":
                self.word.paragraph(Strong("Warning. "), notice.message)
        if self.skipped:
            self.word.paragraph(Strong("Files not used. "), " ".join(self.skipped))
        for limit in limits.limits(self.result):
            self.word.paragraph(limit)
        if self.compared:
            self.word.paragraph(
                "If the propositions, the relevant population or the exhibits change, the findings must be evaluated "
                "again."
            )

    def _declaration(self) -> None:
        self.word.heading("Declaration")
        declaration = Blank("The declaration or statement of truth that the court or the client requires")
        self.word.paragraph(declaration, with_next=True)
        rows = (Strong("Signed"), (Break(), Blank("Signature"))), (Strong("Date"), Blank("Date of signing"))
        self.word.table("", [], rows, (1, 4))

    def _appendices(self) -> None:
        word, result, letters = self.word, self.result, iter("ABCD")

        def appendix(title: str) -> None:
            word.heading(f"Appendix {next(letters)}. {title}", "Appendix Heading")

        if self.compared:
            appendix("The verbal scale")
            word.table("The words for each likelihood ratio", *_scale())
        habits = [habit for side in reasons.TITLES for habit in result.evidence.get(side, [])]
        if habits:
            appendix("The habits in context")
            word.paragraph(
                "Each use is in bold. The command samehand concordance lists them all.", style="Normal", with_next=True
            )
            for habit in habits:
                lines = [
                    [line["side"], Quoted((line["before"], Strong(line["match"]), line["after"])), reasons.place(line)]
                    for line in habit["lines"]
                ]
                shown = f" ({len(lines)} of {len(lines) + habit['more_lines']:,})" * bool(habit["more_lines"])
                word.table(f"Uses of {habit['habit']}{shown}", ["Side", "Use", "Place"], lines, (22, 87, 51))
        appendix("To repeat this analysis")
        options = [f"--prior {result.prior:g}"] * self.weighed.request.prior_given
        facts = repeat_facts(result.model, self.weighed.request, *options)
        word.paragraph(
            "Run samehand verify on the exhibits, with the program, model and options below. With --json it saves a "
            "result that samehand repeat reruns and checks against the exhibits' hashes.",
            style="Normal",
            with_next=True,
        )
        word.table("", [], [[Strong(name), value] for name, value in facts.items()], (1, 4.2))
        if works := method.cited_in(" ".join(self.citing)):
            appendix("Works cited")
            for work in works:
                word.paragraph(work, style="Bibliography")


def _scale() -> tuple[list[str], list[list[object]]]:
    steps = list(pairwise([*SCALE.values(), None]))
    rows: list[list[object]] = [
        [
            name,
            f"{low:,} to {high:,}" if high else f"{low:,} or more",
            f"1/{low:,} to 1/{high:,}" if high else f"1/{low:,} or less",
        ]
        for name, (low, high) in zip(SCALE, steps, strict=True)
    ]
    rows[0] = ["neither", "1 to 2", "1 to 1/2"]
    return ["Support", "For the first proposition", "For the second proposition"], rows
