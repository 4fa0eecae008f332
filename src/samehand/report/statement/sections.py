"""What the statement says. It speaks of the findings, and never in the examiner's name."""

from collections.abc import Iterator
from dataclasses import dataclass

from samehand.core.problems import Document
from samehand.evaluation.scale import supports
from samehand.jobs.shared.case import whole_of
from samehand.jobs.verify import Verification, WeighedCase
from samehand.reading.messages import Message
from samehand.report import forms, limits, reasons, record, validation, wording
from samehand.report.blocks import Blank, Blocks, Break, Facts, Paragraph, Section, Strong, Table, Text
from samehand.report.html import charts
from samehand.report.statement import Particulars, method
from samehand.text.language import get_language, length_unit
from samehand.text.tokens import count_words

_MOST_EXHIBITS_NAMED = 5


def _name_on(document: Document) -> str | None:
    """Its sender or speaker, if it is a message."""
    mailed = document.sender or document.address if isinstance(document, Message) else None
    return mailed or document.author


@dataclass
class Statement:
    result: Verification
    weighed: WeighedCase
    given: Particulars

    def __post_init__(self) -> None:
        self.unit, self.compared = length_unit(self.result.language), limits.was_compared(self.result)
        self.several = sum(file["role"] == "questioned" for file in self.result.files) > 1
        self.texts = "the questioned text" + "s" * self.several
        self.writer = self.given.suspect or "the writer of the known texts"
        self.described = method.described(self.result.model["method"], self.weighed.model.settings().get("members", ""))
        self.skipped = [notice.message for notice in self.result.warnings if notice.code == "skipped_file"]

    def describe(self) -> Blocks:
        particulars = {
            "Case": self.given.case or Blank("Case name or number"),
            "Examiner": self.given.examiner or Blank("Examiner's name"),
            "Qualifications": Blank("Examiner's qualifications and experience"),
            "Instructions": Blank("Who asked for this examination, and what they said of the case"),
        }
        yield Facts(particulars)
        yield Section("Exhibits", self._exhibits())
        yield Section("Propositions", self._propositions())
        if self.compared:
            yield Section("Method", self._method())
            yield Section(
                "Validation", [*validation.errors(self.result, method.MEASURES), validation.tippett(self.result)]
            )
        yield Section("Findings", self._findings())
        yield Section("Conclusion", map(Paragraph, self._conclusion()))
        yield Section("Limits", map(Paragraph, self._limits()))
        declaration = Blank("The declaration or statement of truth that the court or the client requires")
        signature = Facts({"Signed": (Break(), Blank("Signature")), "Date": Blank("Date of signing")})
        yield Section("Declaration", [Paragraph(declaration, with_next=True), signature])
        for letter, (title, blocks) in zip("ABCD", self._appendices(), strict=False):
            yield Section(f"Appendix {letter}. {title}", blocks, "appendix")

    def _exhibits(self) -> Blocks:
        result = self.result
        question = (
            f"The known texts are said to be by {self.given.suspect or 'one person'}. The question is whether that "
            f"person wrote {self.texts}. "
        )
        yield Paragraph((question, Blank("When, how and from whom the exhibits were received")))
        if self.compared:
            kind = f", and taken to be nearest in kind to {result.kind}" if result.kind else ""
            kind = f", as {result.kind}" if self.weighed.request.kind else kind
            yield Paragraph(
                f"The texts were analysed in {get_language(result.language).name}{kind}. The analysis used "
                f"{result.words.questioned:,} questioned and {result.words.known:,} known {self.unit}."
            )
        if self.skipped:
            yield Paragraph("Files that could not be used are not listed here, but under Limits.")
        yield from map(Paragraph, self._speakers())
        rows = []
        for role in ("questioned", "known"):
            lengths: dict[str, int] = {}
            for document in getattr(self.weighed.case, role):
                lengths[document.name] = lengths.get(document.name, 0) + count_words([document.text], result.language)
            for file in (file for file in result.files if file["role"] == role):
                unused = ["Not used: see the warnings under Limits"] * (file["name"] not in lengths)
                rows.append([role.title(), record.file_cell(file, *unused), f"{lengths.get(file['name'], 0):,}"])
        caption = "The exhibits. A SHA-256 hash changes if anything in the file changes."
        yield Table(caption, ["Role", "File and hash", self.unit.title()], rows, shares=(23, 116, 21))

    def _speakers(self) -> Iterator[str]:
        """Whose words were taken from chats, mail and tables of messages."""
        for role in ("questioned", "known"):
            documents = getattr(self.weighed.case, role)
            if names := sorted({name for document in documents if (name := _name_on(whole_of(document)))}):
                yield f"Of the {role} messages, only those under the name “{'” or “'.join(names)}” were used."

    def _propositions(self) -> Blocks:
        population = self.result.population
        wrote = f"{self.texts.capitalize()} {'were' if self.several else 'was'} written by"
        yield Paragraph("The examination concerns two propositions.", with_next=True)
        yield Paragraph((Strong("First: "), f"{wrote} {self.writer}."), "indented", with_next=True)
        yield Paragraph((Strong("Second: "), f"{wrote} someone else, from the relevant population."), "indented")
        if self.compared:
            yield Paragraph(
                "Below, “one author” means the first proposition, and “two” or “different authors” the second."
            )
        defined = f"The relevant population is the people who could otherwise have written {self.texts}. Here it is: "
        yield Paragraph((defined, self.given.population.removesuffix(".") or Blank("Describe those people"), "."))
        if not self.compared:
            return
        if self._used_reference():
            represented = (
                f"In the analysis, that population is represented by {population.description}. The ratio holds for "
                "it only so far as those writers are like it. "
            )
            yield Paragraph((represented, Blank("How the reference texts were chosen")))
        else:
            others = "the model's training writers" if self.weighed.referenced else population.description
            yield Paragraph(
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

    def _method(self) -> Blocks:
        model = self.result.model
        yield Paragraph(
            f"The texts were compared with the program samehand {model['samehand_version']} and the model "
            f"“{model['name']}”. The comparison is of style: habits of wording, spelling and punctuation."
        )
        yield Paragraph(
            self.described or Blank(f"Describe the method “{model['method']}”, which is not the program's own")
        )
        yield Paragraph(self._analysis())
        yield Paragraph(f"{method.CALIBRATION} {limits.bounds_sentence(self.result)}")
        yield Paragraph(method.RATIO)

    def _analysis(self) -> str:
        request = self.weighed.request
        masking = method.MASKED if request.masks_texts else method.MASKS if request.content_masked else method.UNMASKED
        return f"{method.FITTED} {masking}" if request.method else masking

    def _findings(self) -> Blocks:
        result = self.result
        if not self.compared:
            yield Paragraph("The texts could not be compared, for the reasons given under Limits.")
            return
        together = " for the questioned texts together" * self.several
        ratio, bound = Strong(wording.ratio_text(result.log10_lr)), f". {limits.bound_sentence(result)}".rstrip()
        yield Paragraph((f"The likelihood ratio{together} is ", ratio, bound))
        if pieces := wording.pieces(result):
            yield Paragraph(f"The {pieces}.")
        yield from validation.checks(result)
        if result.evidence:
            parts = "The ratio comes from the method's score, which is the sum of the parts below."
            why = reasons.describe(result.evidence, self.unit)
            yield Section("What the score rests on", [Paragraph(parts, with_next=True), *why])
        if result.shared_forms or result.opposite_forms:
            yield Section("Rare forms and opposite choices", forms.describe(result))

    def _conclusion(self) -> Iterator[Text]:
        result = self.result
        if not self.compared:
            yield Strong("Nothing was compared, so there are no findings to support either proposition.")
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
        yield Strong(verdict), f" {size} {limits.bound_sentence(result)}".rstrip()
        yield apart
        if not self._used_reference():
            yield "“Someone else” here is a writer like the model's own, not one from the relevant population."
        yield limits.weak_validation_sentence(result)
        yield limits.NOT_A_PROBABILITY + self._posterior()
        if result.warnings:
            yield "This conclusion must be read with the warnings under Limits."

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

    def _limits(self) -> Iterator[Text]:
        for notice in self.result.warnings:
            if notice.code != "skipped_file":
                yield Strong("Warning. "), notice.message
        if self.skipped:
            yield Strong("Files not used. "), " ".join(self.skipped)
        yield from limits.limits(self.result)
        if self.compared:
            yield (
                "If the propositions, the relevant population or the exhibits change, the findings must be evaluated "
                "again."
            )

    def _appendices(self) -> Iterator[tuple[str, Blocks]]:
        result, request = self.result, self.weighed.request
        if self.compared:
            header = ["Support", "For the first proposition", "For the second proposition"]
            rows = [("neither", "1 to 2", "1 to 1/2"), *charts.scale_steps()]
            yield "The verbal scale", [Table("The words for each likelihood ratio", header, rows)]
        if uses := list(reasons.uses(result.evidence, "open")):
            key = "Each use is in bold. The command samehand concordance lists them all."
            yield reasons.IN_CONTEXT, [Paragraph(key, "unnumbered", with_next=True), *uses]
        how = (
            "Run samehand verify on the exhibits, with the program, model and options below. With --json it saves a "
            "result that samehand repeat reruns and checks against the exhibits' hashes."
        )
        facts = record.facts(result.model, request, result.prior if request.prior_given else None)
        yield record.TITLE, [Paragraph(how, "unnumbered", with_next=True), Facts(facts)]
        if self.compared:
            said = [self.described, self._analysis(), method.CALIBRATION, method.RATIO, method.MEASURES]
            works = method.cited_in(" ".join(said))
            yield "Works cited", [Paragraph(work, "work") for work in works]
