// With a thousand questions, features that overlap would take weights of opposite signs, which fit
// these offices and no other. So each is held to the direction in which it makes sense.

function directed(helps: string, harms: string, either: string): Record<string, number> {
  const named = (names: string, direction: number) =>
    names.split(/\s+/).map((name) => [name, direction])
  return Object.fromEntries([...named(helps, 1), ...named(harms, -1), ...named(either, 0)])
}

export const SPAN_DIRECTIONS = directed(
  `textAlike labelAlike headingAlike titleAlike ownSame ownAlike ownRare same alike rareSame rareAlike
  findable latest lineAlike sectionSame sectionAlike matchedWeight lastNoun pairs textAsked labelAsked
  headingAsked opensAskedSection isEarliest titleAsked lastNounSame sharp foreignAlike isHit isBestChunk rank score scoreLead rerankLead
  official officialOwn officialHeading officialWeight keywordRank keywordShare keywordLead
  vectorRank vectorLead documentVotes provisoForWhether listForList rowForValue rowLead inRange`,
  `worstMissing worstUnnamed missingWeight foundElsewhere isRival isNarrowed sectionRank
  alikeBehindInSection rareAlikeBehindInSection ownAlikeBehindInSection amountMissing amountAbsent
  nameMissing rowUnnamed columnUnnamed outOfRange isFragment isPreamble isPenalty elaborates isRivalHeading refersBack otherModifier headMissing askedNounMissing otherGrade`,
  'isForeign hasAmount isRow isFaq isList isItem isNote isProviso listForValue isFirst length pointsElsewhere',
)

export const CONFIDENCE_DIRECTIONS = directed(
  `spanOdds shownOdds sectionOdds textAlike labelAlike headingAlike ownSame ownAlike same alike rareAlike
  findable latest lineAlike sectionAlike matchedWeight lastNoun pairs textAsked labelAsked headingAsked
  foreignAlike rank score scoreLead rerankLead
  official officialOwn officialHeading officialWeight keywordRank keywordShare keywordLead vectorRank vectorLead
  documentVotes listForList rowLead inRange cosine titleAsked lastNounSame sharp followUpCovered isMainRule isEarliest opensAskedSection`,
  `worstMissing worstUnnamed missingWeight foundElsewhere foundNowhere isRival isNarrowed alikeBehind
  rareAlikeBehind amountMissing amountAbsent nameMissing rowUnnamed columnUnnamed outOfRange isFragment
  isPreamble pointsElsewhere unnamedAnywhere elaborates isRivalHeading refersBack otherModifier headMissing askedNounMissing
  otherGrade`,
  'isForeign words wantsAmount wantsWhether wantsList isRow isFaq isList',
)

/** Too few training questions meet a margin note, a long article or a neighbour's rule to learn these. */
export const STATED_WEIGHTS = { isAside: -5, isMainRule: 1.5, isRival: -2.5, isNarrowed: -2 }
