// The questions that the page offers, and the boxes of texts that each needs.
// A side is one writer's texts, and a corpus is many writers'.

const side = (title, hint, more) => ({ title, hint, as: "side", speaker: "author", ...more });
const corpus = (title, hint, more) => ({ title, hint, as: "corpus", ...more });
const optional = true;
// These boxes hold the same people, so two names that are paired in one are paired in all.
const inClass = true;

const PEOPLE = "A folder for each person, a zip, or a Moodle, Canvas or Blackboard download.";
const questioned = side("Questioned text", "The text whose author is in doubt. Word, PDF, e-mail, a chat or plain text.");
// Several texts there are weighed as one person's only if the user says so.
const paper = { ...questioned, onePaper: true };
const known = side("Known texts", "Texts that the person certainly wrote, of the same kind if possible.",
  { speaker: "known_author" });
const reference = (hint = "Other people's texts of the same kind. Thirty or more make the answer more reliable.") =>
  corpus("Reference texts", hint, { optional });

export const QUESTIONS = {
  verify: {
    asks: "Did the writer of these known texts also write this one?",
    boxes: { questioned: paper, known, reference: reference() },
  },
  attribute: {
    asks: "Which of several people, if any, wrote this text?",
    boxes: { questioned: paper, candidates: corpus("Candidates", PEOPLE), reference: reference() },
  },
  scan: {
    asks: "Does the hand change inside this document?",
    boxes: {
      document: side("Document", "At least 1,200 words, or 300 with known texts or candidates."),
      known: { ...known, optional, hint: "Without them, the document's parts are compared with each other." },
      candidates: corpus("Candidates", `${PEOPLE} With them, each stretch is given to its likeliest writer.`, { optional }),
      reference: reference(),
    },
  },
  screen: {
    asks: "Is any text in this class unlike its writer's others?",
    boxes: {
      texts: corpus("The class's texts", PEOPLE, { inClass }),
      earlier: corpus("Earlier work", `${PEOPLE} Without it, each person needs two or more texts.`, { optional, inClass }),
      reference: reference(),
    },
  },
  explore: {
    asks: "Which texts in this collection go together?",
    boxes: { texts: corpus("The texts", `${PEOPLE} Texts without authors serve too.`, { inClass }) },
  },
  contrast: {
    asks: "Which words set these two groups of texts apart?",
    boxes: {
      first: side("The first group", "The report lists what these texts prefer and avoid."),
      second: side("The second group", "The texts to compare them with.", { speaker: "known_author" }),
    },
  },
  concordance: {
    asks: "Where do these texts use a word or habit?",
    boxes: { questioned, known, reference: reference("Other people's texts, to see how common the habit is.") },
  },
};

/** The box for a further term of earlier work. They count from 1, after the first box. */
export const termBox = (at) => corpus(`Earlier work, term ${at + 1}`, PEOPLE, { optional, inClass, term: true });
