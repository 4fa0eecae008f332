"""The report on an explored corpus, and the files that other programs take from it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cache
from math import comb

from samehand.core.output import MATRIX_CORNER
from samehand.core.spelling import first_few
from samehand.jobs.explore.groups import names_someone
from samehand.jobs.explore.results import Exploration, Group, Loading
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Facts, Figure, InTerminal, Items, OnPage, Paragraph, Table
from samehand.report.html.drawing import Drawn, Mark, shortened
from samehand.report.html.map_figure import MOST_NAMED, feature_name, map_figure
from samehand.report.html.tree_figure import tree_figure
from samehand.report.jobs.base import TERMINAL_ROWS, Report, ending, json_of, left_out
from samehand.report.spreadsheet import csv_text
from samehand.report.trees import Tree
from samehand.report.wording import brief, count
from samehand.text.language import length_unit

EXPORTS = [
    "distances.csv",
    "frequencies.csv",
    "dendrogram.nwk",
    "consensus.nwk",
    "dendrogram.svg",
    "consensus.svg",
    "map.svg",
]
_MOST_IN_A_LEGEND, _MOST_NAMES, _MOST_ALONE = 84, 3, 50
_AXIS_ENDS = (("right", "left"), ("top", "bottom"))
_LIMITS = (
    "A tree joins every text to some other, even if no two share an author.",
    "A text can lie with another label through its genre, date, editor or translator.",
)


def report(result: Exploration) -> Report:
    finding, texts = _finding(result), result.texts
    # The distances go in as they are, since copying a million of them is slow.
    json = json_of(replace(result, distances=[]), finding=finding) | {"distances": result.distances}
    rows: list[list[object]] = [
        [t.path, t.author or "", t.group, t.label, t.words, t.x, t.y, texts[t.nearest].path, row[t.nearest], lies_with]
        for t, row, lies_with in zip(texts, result.distances, _lies_with(result), strict=True)
    ]
    header = ["path", "author", "group", "label", "words", "x", "y", "nearest", "distance", "lies_with"]
    return Report("Corpus report", json, lambda: _describe(result), (header, rows), _files(result))


def _answer(result: Exploration) -> Answer:
    groups = [group for group in result.groups if len(group.texts) > 1]
    listed = [f"group {group.number}, {len(group.texts):,} texts: {_members(result, group)}" for group in groups]
    return Answer(
        _finding(result),
        how_often_wrong=_how_often_wrong(groups),
        reasons=[Items("Groups, largest first", listed)],
        advice="Take a group as a lead, and verify the texts that matter. Do not count writers from the groups: "
        "subject, genre and date can split one writer or join two.",
        warnings=result.warnings,
    )


def _how_often_wrong(groups: list[Group]) -> str:
    """By the texts' labels where they can tell, and otherwise by the groups' own probabilities."""
    labelled = [[texts for name, texts in group.authors.items() if names_someone(name)] for group in groups]
    if pairs := sum(comb(sum(counts), 2) for counts in labelled):
        mixed = pairs - sum(comb(texts, 2) for counts in labelled for texts in counts)
        return (
            f"Of {count(pairs, 'pair')} of labelled texts that share a group, {mixed:,} had different authors' names."
        )
    chances = [(comb(len(group.texts), 2), group.probability) for group in groups if group.probability is not None]
    if not chances:
        return "That cannot be told from these texts."
    wrong = sum(pairs * (1 - chance) for pairs, chance in chances) / sum(pairs for pairs, _ in chances)
    return f"By samehand's own estimate, {_chance(wrong)} of the pairs of texts that share a group have two writers."


def _describe(result: Exploration) -> Blocks:
    explanation = (
        f"Texts are grouped by style alone, while their mean probability of sharing an author is above "
        f"{result.threshold:.0%}. Genre, date and narrator can split one writer or join two, so a group is a lead "
        "and not a finding."
    )
    strays = [
        f"{result.texts[s.text].label} is labelled {s.author}, but lies with {s.lies_with} ({_chance(s.probability)} "
        "that it shares their author, from style alone)."
        for s in result.strays
    ]
    alone = [text.label for text, group in zip(result.texts, _group_names(result), strict=True) if not group]
    yield from _answer(result).opening()
    yield Paragraph(explanation)
    yield Facts(_settings(result))
    yield OnPage(lambda: [*(Figure(*each) for each in _figures(result).values()), _axes(result), _groups(result)])
    yield InTerminal([_groups(result, in_full=False)])
    yield Items("Texts that lie with another label", strays)
    yield Items("In no group", [first_few(alone, _MOST_ALONE)])
    yield left_out(result)
    yield OnPage(lambda: [_texts(result)])
    yield from ending(result, _LIMITS)


def exports(result: Exploration) -> dict[str, str]:
    """Each file's name and content."""
    return {name: str(make()) for name, make in _files(result).items()}


def _files(result: Exploration) -> dict[str, Callable[[], str | bytes]]:
    labels, run, figures = [text.label for text in result.texts], result.case, cache(lambda: _figures(result))
    return {
        "distances.csv": lambda: _matrix(labels, labels, result.distances),
        "frequencies.csv": lambda: _matrix(labels, run.features, () if run.frequencies is None else run.frequencies),
        "dendrogram.nwk": lambda: Tree.dendrogram(result).newick(),
        "consensus.nwk": lambda: Tree.consensus(result).newick(),
        "dendrogram.svg": lambda: figures()["dendrogram"][0].svg,
        "consensus.svg": lambda: figures()["consensus"][0].svg,
        "map.svg": lambda: figures()["map"][0].svg,
    }


def _matrix(labels: list[str], columns: list[str], values: Iterable[Iterable[float]]) -> str:
    """For R, so with no byte-order mark, and with more digits than a spreadsheet gets."""
    rows = ([label, *(Decimal(f"{v:.8g}") for v in row)] for label, row in zip(labels, values, strict=True))
    # The header goes in as a row, since it is users' text too.
    return csv_text([], [[MATRIX_CORNER, *columns], *rows]).removeprefix("\ufeff\r\n")


def _finding(result: Exploration) -> str:
    sizes = [len(group.texts) for group in result.groups]
    authors, alone = {text.author for text in result.texts if names_someone(text.author)}, sizes.count(1)
    if alone == len(sizes):
        finding = f"No two of the {alone:,} texts are alike enough to be grouped as one writer's."
    elif len(sizes) == 1:
        finding = f"Style does not tell the {sizes[0]:,} texts apart. That does not show that they have one writer"
        finding += ": they are too few to say." if result.groups[0].probability is None else "."
    else:
        share = f"{len(result.texts) - alone:,} of " * bool(alone)
        groups = count(len(sizes) - alone, "group")
        finding = f"By style, {share}the {len(result.texts):,} texts fall into {groups}"
        rough = any(group.probability is None and len(group.texts) > 1 for group in result.groups)
        finding += ", but they are too few to say that a group is one writer's." if rough else "."
        if alone:
            finding += f" {count(alone, 'text')} could not be grouped, which need not mean another writer."
    if authors:
        if mixed := sum(sum(map(names_someone, group.authors)) > 1 for group in result.groups):
            finding += f" In {count(mixed, 'group')}, texts under different names came together."
        finding += f" The labels name {count(len(authors), 'author')}."
    if strays := [brief(result.texts[stray.text].label) for stray in result.strays]:
        verb = "is" if len(strays) == 1 else "are"
        finding += (
            f" {count(len(strays), 'text')} {verb} grouped with another author's: {first_few(strays, _MOST_NAMES)}."
        )
    return finding


def _settings(result: Exploration) -> dict[str, str]:
    unit, lengths = length_unit(result.language), [text.words for text in result.texts]
    span = " to ".join(f"{words:,}" for words in sorted({min(lengths), max(lengths)}))
    return {
        "Measure": f"{result.measure_name}, on {count(result.features, 'feature')}"
        + ", after culling" * bool(result.culling),
        "Texts": f"{len(lengths):,}, {'in samples of' if result.sample else 'measured on'} {span} {unit}",
    }


def _chance(probability: float) -> str:
    return f"{min(0.99, max(0.01, probability)):.0%}"


def _group_names(result: Exploration) -> list[str]:
    """Each text's, or nothing for one that is alone."""
    sizes = Counter(text.group for text in result.texts)
    return [f"group {text.group}" * (sizes[text.group] > 1) for text in result.texts]


def _lies_with(result: Exploration) -> list[str]:
    strays = {stray.text: stray.lies_with for stray in result.strays}
    return [strays.get(at, "") for at in range(len(result.texts))]


def _members(result: Exploration, group: Group) -> str:
    named = [f"{brief(name)} ({texts})" for name, texts in group.authors.items() if names_someone(name)]
    unnamed = [result.texts[at].label for at in group.texts if not names_someone(result.texts[at].author)]
    return first_few([*named, *map(brief, unnamed)], _MOST_NAMES)


def _groups(result: Exploration, *, in_full: bool = True) -> Table:
    def members(group: Group) -> str:
        return ", ".join(result.texts[at].label for at in group.texts) if in_full else _members(result, group)

    rows: list[list[object]] = [
        [g.number, len(g.texts), "cannot say" if g.probability is None else _chance(g.probability), members(g)]
        for g in result.groups
        if len(g.texts) > 1
    ]
    return Table("Groups", ["group", "texts", "chance that two share an author", "members"], rows, most=TERMINAL_ROWS)


def _texts(result: Exploration) -> Table:
    rows: list[list[object]] = [
        [at, t.label, t.author or "", group, f"{t.words:,}", result.texts[t.nearest].label, row[t.nearest]]
        for at, (t, group, row) in enumerate(zip(result.texts, _group_names(result), result.distances, strict=True), 1)
    ]
    header = ["no.", "text", "author", "group", length_unit(result.language), "nearest text", "distance"]
    return Table("Texts", header, rows)


def _axes(result: Exploration) -> Table:
    def listed(loadings: list[Loading]) -> str:
        return "; ".join(f"{feature_name(result, each)} ({each.correlation:+.2f})" for each in loadings)

    rows: list[list[object]] = [
        [end, listed(loadings)]
        for axis, ends in zip(result.axes, _AXIS_ENDS, strict=True)
        for end, loadings in zip(ends, (axis.high, axis.low), strict=True)
        if loadings
    ]
    return Table("Behind the map's axes", ["towards", "texts use more of these (correlation with the axis)"], rows)


def _marks(result: Exploration) -> tuple[list[Mark], dict[str, Mark], str]:
    """Each text's mark, the legend, and a sentence on what they show."""
    owners, shown = [text.author for text in result.texts], "the labelled author"
    names = sorted(set(filter(None, owners)))
    if not names:
        owners, shown = [*_group_names(result)], "the group"
        names = [f"group {group.number}" for group in result.groups if len(group.texts) > 1]
    legend = {name: Mark.number(at) for at, name in enumerate(names)}
    marks = [legend.get(owner or "", Mark()) for owner in owners]
    if len(legend) > _MOST_IN_A_LEGEND:
        return marks, {}, f"Colour and shape follow {shown}, but there are so many that some share a mark."
    return marks, legend, f"Colour and shape show {shown}." + " A small grey dot has none." * (not all(owners))


def _figures(result: Exploration) -> dict[str, tuple[Drawn, str]]:
    """Each figure's drawing and caption, by its file's name."""
    marks, legend, key = _marks(result)
    notes = [
        group + f", with {shortened(other, 16)}" * bool(other)
        for group, other in zip(_group_names(result), _lies_with(result), strict=True)
    ]
    scale = f"distance by {result.measure_name} ({result.linkage.capitalize()} linkage)"
    return {
        "dendrogram": (
            tree_figure("Dendrogram", Tree.dendrogram(result), marks, notes, legend, scale),
            f"The further right two texts join, the more alike they are. {key}",
        ),
        "consensus": (
            tree_figure("Consensus tree", Tree.consensus(result), marks, notes, legend),
            f"Branches that most of {result.consensus_trees:,} trees agree on, each tree from its own features. A "
            "number is the percentage of trees with that branch, drawn thick from 90. It shows how stable the branch "
            "is, and is not the probability of one author. Lengths mean nothing.",
        ),
        "map": (
            map_figure("Map", result, marks, legend),
            f"Nearer means more alike. The two axes hold {sum(axis.share for axis in result.axes):.0%} of the spread "
            "between the texts, and each is stretched to fill the frame, so trust the trees where they disagree."
            + " Numbers are those of the table of texts."
            * (len(result.texts) > MOST_NAMED),
        ),
    }
