// The lists of an open class: names to decide on, each student's history, and the teacher's corrections.

import { count, make, named, smallButton } from "./dom.js";

const button = (label, about, onclick) => smallButton(label, `${label}: ${about}`, onclick);
const row = (...parts) => make("li", {}, ...parts);

function section(key, open, heading, ...content) {
  const details = make("details", { open }, make("summary", {}, ...heading), ...content);
  details.dataset.key = key;
  return details;
}

/** A field with a button, which calls `act` with what was typed. */
function asking(label, action, about, act) {
  const field = make("input", { autocomplete: "off" });
  return make("div", { className: "fields" }, make("label", {}, `${label} `, field), button(action, about, () => act(field.value)));
}

export function offers({ offers: pairs, clear_offers: clear }, change) {
  if (!pairs.length) return [];
  const all = clear.length > 1
    && button("Yes to all", `${clear.length} clear matches`, () => change(...clear.map((pair) => ["same", ...pair])));
  return [make("div", { className: "notice" },
    make("p", {}, make("b", {}, "Is each of these one student?"), " Until you say so, they are kept apart. ", all),
    make("ul", {}, ...pairs.map((pair) => row(make("p", {}, named(pair[0]), " and ", named(pair[1])),
      button("One student", pair.join(" and "), () => change(["same", ...pair])),
      button("Two students", pair.join(" and "), () => change(["different", ...pair]))))))];
}

function handIn(text, change) {
  const act = (label, what) => button(label, text.path, () => change([what, text.path, ""]));
  return row(make("p", {}, make("b", {}, named(text.assignment)), `: ${text.result}`),
    make("p", { className: text.waiting ? "problem" : "facts" }, `It is ${text.standing}.`),
    text.waiting && act("Accept", "accept"),
    text.decision ? act("Undo the decision", "undecide") : act("Set aside", "set_aside"),
    act("Remove", "remove"),
    section(`text ${text.path}`, false, ["Its file, and who wrote it"], make("p", { className: "facts" }, named(text.file)),
      asking("It is really by", "Move", text.path, (student) => change(["move", text.path, student]))));
}

export function students({ students: everyone }, change) {
  const waiting = ({ texts }) => texts.filter((text) => text.waiting).length;
  const listed = everyone.toSorted((a, b) => waiting(b) - waiting(a)).map((student) => {
    const { name, texts } = student;
    const heading = [named(name), ` · ${count(texts.length, "text")}`,
      waiting(student) && make("b", { className: "problem" }, ` · ${waiting(student)} to decide on`)];
    return row(section(`student ${name}`, false, heading,
      make("ul", {}, ...texts.map((text) => handIn(text, change))),
      asking("A new name, or the student whom this name means", "Apply", name, (other) => change(["same", name, other])),
      button("Remove the student", name, () => change(["remove_student", name, ""]))));
  });
  const hint = make("p", { className: "hint" }, "New work is compared with a student's known writing. "
    + "A flagged or copied text is not known writing until you accept it, and one that you set aside never is.");
  return listed.length ? [section("students", everyone.some(waiting), ["Students and their history"], hint, make("ul", {}, ...listed))] : [];
}

export function corrections({ same, different }, change) {
  const listed = [
    ...Object.entries(same).map((pair) => row(make("p", {}, named(pair[0]), " is taken as ", named(pair[1])),
      button("Undo", pair.join(" as "), () => change(["different", ...pair])))),
    ...different.map((pair) => row(make("p", {}, named(pair[0]), " and ", named(pair[1]), " are two students"),
      button("One student", pair.join(" and "), () => change(["same", ...pair])))),
  ];
  return listed.length ? [section("corrections", false, ["Your corrections of names"], make("ul", {}, ...listed))] : [];
}
