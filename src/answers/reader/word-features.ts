import { type Matches, PRESENT } from '../../analysis/meaning/subject.js'
import { type Wording, wordingOf } from '../../analysis/meaning/wording.js'
import type { Focus } from '../focus.js'
import type { Choice, Section } from './choices.js'
import type { Features } from './model.js'
import { nearMisses } from './near-misses.js'

const HANGUL = /[가-힣]/
/** A word that matches this well is not missed at all. */
const FULL_MATCH = 0.8
/** Of all the words of a short question. */
const USUAL_WEIGHT = 2.5
const OPENING_LENGTH_MAX = 40
const TOLD_BREVITY = 0.55
const TELLING_NOUN = 0.4

interface Field extends Matches {
  readonly wording: Wording
}

/** The question's words in ever wider circles around a span. */
interface Circles {
  readonly text: Field
  readonly label: Field
  readonly heading: Field
  readonly title: Field
  /** The text and its label. */
  readonly own: Matches
  /** With the headings and the title too. */
  readonly placed: Matches
  /** With the rest of its paragraph too. */
  readonly line: Matches
}

/** For each choice, how well it has the question's words. Some features compare it with the others. */
export function wordFeatures(choices: readonly Choice[], focus: Focus): Features[] {
  const { subject, weights } = focus
  const field = fieldReader(focus)
  const circles = choices.map((choice) => circlesOf(choice, field))
  const sections = new Map<Section, Matches>()
  for (const [at, { section }] of choices.entries()) {
    const { placed } = circles[at] as Circles
    sections.set(section, merged(placed, sections.get(section) ?? placed))
  }
  const anywhere = merged(...sections.values())

  // A word that most of the passages have does not help to choose between them.
  const rare = weights.map((weight, at) => {
    const having = [...sections.values()].filter(({ alike }) => (alike[at] ?? 0) >= PRESENT)
    return weight * Math.log(1 + sections.size / (0.5 + having.length))
  })
  const findable = weights.map((weight, at) => weight * (anywhere.alike[at] ?? 0) ** 2)
  const nouns = subject.words.map(({ isNoun }, at) => (isNoun ? (weights[at] ?? 0) : 0))
  const statedNouns = nouns.map((weight, at) => weight * (anywhere.same[at] ?? 0))
  // A told situation has many words that no rule repeats.
  const brevity = Math.min(1, USUAL_WEIGHT / sum(weights))
  // Its relatives and places are mostly background, and no sign of a neighbour's rule.
  const isTold = brevity < TOLD_BREVITY
  const lastNoun = nouns.findLastIndex((weight) => weight >= TELLING_NOUN)
  const cover = (matches: readonly number[], by = weights) => subject.coverage(matches, by)
  const lacks = (matches: readonly number[], by = nouns) =>
    by.map((weight, at) => weight * Math.max(0, 1 - (matches[at] ?? 0) / FULL_MATCH))

  const all = choices.map((choice, at): Features => {
    const { section, chunk } = choice
    const { text, label, heading, title, own, placed, line } = circles[at] as Circles
    const whole = sections.get(section) as Matches
    const wordings = [text.wording, label.wording, heading.wording]
    const isRival =
      subject.rivalledIn({ ...text.wording, mentions: wordings.flatMap((one) => one.mentions) })
        .length > 0
    const isForeign =
      HANGUL.test(focus.question.query) !== wordings.some(({ folded }) => HANGUL.test(folded))
    return {
      textAlike: cover(text.alike),
      labelAlike: cover(label.alike),
      headingAlike: cover(heading.alike),
      titleAlike: cover(title.alike),
      ownSame: cover(own.same),
      ownAlike: cover(own.alike),
      ownRare: cover(own.alike, rare),
      same: cover(placed.same),
      alike: cover(placed.alike),
      rareSame: cover(placed.same, rare),
      rareAlike: cover(placed.alike, rare),
      findable: cover(placed.alike, findable),
      latest: cover(placed.alike, focus.ownWeights),
      lineAlike: cover(line.alike),
      sectionSame: cover(whole.same),
      sectionAlike: cover(whole.alike),
      matchedWeight: Math.log1p(sum(weights) * cover(placed.same)),
      worstMissing: Math.max(0, ...lacks(line.alike)),
      worstUnnamed: Math.max(0, ...lacks(line.same)),
      missingWeight: Math.log1p(brevity * sum(lacks(line.alike))),
      foundElsewhere: Math.log1p(brevity * sum(lacks(line.alike, statedNouns))),
      foundNowhere: Math.max(0, ...lacks(anywhere.alike)),
      lastNoun: placed.alike[lastNoun] ?? cover(placed.alike),
      lastNounSame: line.same[lastNoun] ?? cover(line.same),
      unnamedAnywhere: Math.max(0, ...lacks(anywhere.same)),
      sharp: cover(line.alike.map((match) => match ** 3)),
      pairs: pairsIn(wordings, focus),
      ...nearMisses(wordings, line, focus, brevity),
      titleAsked: subject.shareOf(field(chunk.title).wording),
      textAsked: subject.shareOf(text.wording),
      labelAsked: subject.shareOf(label.wording),
      headingAsked: subject.shareOf(field(headingOf(choice)).wording),
      // An article's first sentence is its main rule, which a question that only names it is after.
      opensAskedSection: choice.span.piece.offset === 0 ? cover(heading.alike) : 0,
      isRival: Number(isRival && !isTold),
      isRivalHeading: Number(subject.rivalledIn(heading.wording).length > 0),
      isNarrowed: Number(!isTold && wordings.some((wording) => subject.isNarrowedIn(wording))),
      isForeign: Number(isForeign),
      foreignAlike: isForeign ? cover(placed.alike) : 0,
      words: Math.log1p(sum(weights)),
      followUpCovered: focus.question.earlier.length > 0 ? cover(line.alike, focus.ownWeights) : 0,
    }
  })
  for (const name of ['alike', 'rareAlike', 'ownAlike']) addShortfalls(name, all, choices)
  return all
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

function merged(...all: readonly Matches[]): Matches {
  const most = (way: keyof Matches) =>
    (all[0]?.[way] ?? []).map((_, at) => Math.max(...all.map((one) => one[way][at] ?? 0)))
  return { same: most('same'), alike: most('alike') }
}

/** Headings and lead-ins recur, so each text is matched once. */
function fieldReader({ subject }: Focus): (text: string) => Field {
  const known = new Map<string, Field>()
  return (text) => {
    let field = known.get(text)
    if (!field) {
      const wording = wordingOf(text)
      field = { wording, ...subject.matchesIn(wording) }
      known.set(text, field)
    }
    return field
  }
}

/** Where there is no heading the title serves, and without that the section's first words. */
function headingOf({ chunk, section }: Choice): string {
  const opening = (section.chunks[0] ?? chunk).text.slice(0, OPENING_LENGTH_MAX)
  return chunk.headingPath.at(-1) ?? (chunk.title || opening)
}

function circlesOf(choice: Choice, field: (text: string) => Field): Circles {
  const { span, chunk } = choice
  const { headingPath } = chunk
  const [text, label] = [field(span.text), field(span.label)]
  const heading = field(`${headingOf(choice)} / ${span.row?.caption ?? ''}`)
  const title = field([chunk.title, chunk.document, ...headingPath.slice(0, -1)].join(' / '))
  const own = merged(text, label)
  const placed = merged(own, heading, title)
  const isInParagraph = span.piece.line.pieces.length > 1
  const line = isInParagraph ? merged(placed, field(span.piece.line.text)) : placed
  return { text, label, heading, title, own, placed, line }
}

/** The share of the question's neighbouring words that are neighbours in a text too: 육아 휴직. */
function pairsIn(texts: readonly Wording[], { subject: { words } }: Focus): number {
  const found = words
    .slice(1)
    .filter((second, at) =>
      texts.some((text) =>
        text.words.some(
          (word, place) => word.key === words[at]?.key && text.words[place + 1]?.key === second.key,
        ),
      ),
    )
  return found.length / Math.max(2, words.length - 1)
}

/** How far each choice is behind the best of all, and the best of its section, on one feature. */
function addShortfalls(name: string, all: readonly Features[], choices: readonly Choice[]): void {
  const values = all.map((features) => features[name] as number)
  const bestIn = new Map<Section | undefined, number>()
  for (const [at, { section }] of choices.entries()) {
    bestIn.set(section, Math.max(bestIn.get(section) ?? 0, values[at] as number))
  }
  const best = Math.max(...bestIn.values())
  for (const [at, features] of all.entries()) {
    const value = values[at] as number
    features[`${name}Behind`] = best - value
    features[`${name}BehindInSection`] = (bestIn.get(choices[at]?.section) ?? 0) - value
  }
}
