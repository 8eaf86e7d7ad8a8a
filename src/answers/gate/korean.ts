import { joinWords, splitAlike, type Word } from './korean-spacing.js'
import { type Grammar, type Question, type Term, tokensOf, withGrammar } from './terms.js'

const PLEASE =
  '(?:줘요?|줄래요?|주(?:세요|십시오|실래요|시겠어요|시겠습니까|실 ?수 ?있(?:나요|을까요)))'
const REQUEST = new RegExp(
  `(?:에 ?(?:대해|관해)서? ?)?(?:좀 ?)?(?:(?:알려|말해|말씀해|가르쳐|설명해|안내해|찾아) ?${PLEASE}|` +
    '궁금(?:해요?|합니다|한데요)|알고 ?싶(?:어요?|습니다|은데요)|알 ?수 ?있을까요|아시나요|아세요|아십니까|' +
    '(?:문의|질문) ?(?:드립니다|드려요|합니다)|(?:안내|설명|답변) ?부탁(?:드립니다|드려요|합니다|해요))(?= ?(?:[.,?!~]|$))',
  'g',
)
const COURTESY =
  /(?<![^ ,.])(?:혹시|좀|그럼|그러면|저기요?|안녕하세요|감사합니다|실례지만|죄송하지만|도대체|정확히|만약에?|제가|저는|내가|나는|(?:우리|저희) ?회사(?:는|의)?)(?![^ ,.?!])/g
const NATIVE_NUMBERS = ['한', '두', '세', '네', '다섯', '여섯']

/** Spellings and set phrases, rewritten to one form. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [REQUEST, ''],
  [COURTESY, ''],
  [/~+(?= *$)|[ㅠㅜㅎㅋ^]{2,}/g, ''],
  [/(?<![가-힣])제 ?(?=\d)/g, ''],
  [/(?<=\d) ?(?:퍼센트|프로(?![가-힣]))/g, '%'],
  [/(?<=\d ?)달(?!러)/g, '개월'],
  [/(?<=\d ?[만천억])(?=원)/g, ' '],
  [/며칠|몇일/g, ' 몇 일'],
  [/(?<![가-힣])몇(?=[가-힣])/g, '몇 '],
  [/(?<=몇 일|몇 [번회개명]|얼마)(?:이나|나|까지| ?정도)(?![가-힣])/g, ''],
  [/(?<![가-힣])누가/g, '누구가'],
  [/(?<![가-힣])어디서/g, '어디에서'],
  [/(?<![가-힣])(?:어딜|어디다가?)(?![가-힣])/g, '어디에'],
  [/(?<![가-힣])(?:뭘|무얼)(?![가-힣])/g, '뭐를'],
  [/(?<![가-힣])뭔(?=가요|지|가)/g, '뭐인'],
  [/(?<![가-힣])뭡니까/g, '뭐입니까'],
  [/(?<![가-힣])(?:어떤|어느) ?(?:게|것이|거|걸|것을)(?![가-힣])/g, '뭐'],
  [/(?<![가-힣])(?:어떤|어느) ?것/g, '무엇'],
  [/(?<![가-힣])어느 ?곳/g, '어디'],
  [/(?<=뭐|언제|어디|얼마|누구)(?=[지니냐](?![가-힣]))/g, '이'],
  [
    /(?<=[가-힣])(?<![으하되]|려)(?<=[이가은는]) 어떻게 ?(?:되나요|돼요?|됩니까|되죠|되지|되는지|될까요)/g,
    ' ¿',
  ],
  [
    /려면 어떻게 ?(?:해야 ?|하면 ?)?(?:하나요|되나요|해요?|돼요?|합니까|됩니까|하죠|되죠|하지|할까요|하는지)/g,
    '는 방법',
  ],
  [/(?<=는 )법(?=[은을이]?(?![가-힣]))/g, '방법'],
  [/(?<=[가-힣])(?=방법)/g, ' '],
]

const QUESTION_WORDS = new Map(
  Object.entries({
    what: '뭐 무엇 무슨 어떤 어느',
    when: '언제',
    where: '어디',
    who: '누구',
    why: '왜',
    how: '어떻게 방법',
    amount: '얼마 얼마나',
  }).flatMap(([asks, words]) => words.split(' ').map((word) => [word, asks] as const)),
)

/** Nouns that say by themselves what is asked about them. */
const IMPLIED: readonly (readonly [RegExp, string])[] = [
  [/(?:한도|금액|비용|요금|가격|단가|[율률]|상한|하한|기간)$/, 'amount'],
  [/(?:기한|날짜|시기|시점|일정|기간|시간|..일)$/, 'when'],
  [/(?:담당자|책임자|대상자?|권자)$/, 'who'],
  [/(?:위치|장소|주소)$/, 'where'],
]

const OFFERS_CHOICE =
  /(?:[와과랑나]|하고) [^?]{1,30}?중(?:에서?|에는)? (?:[^?]{0,40} )?(?:뭐|무엇|어느|어떤|어디|언제|누구|더)|[가까요야니지][?,]? 아니면 /
const CHOICE_WORDS = /^(?:중(?:에서?|에는)?|아니면|둘|더|(?:쪽|곳)[은이을]?)$/

/** Both at once, since each shows where the other's words begin and end. */
export function readKorean(left: string, right: string): [Question, Question] {
  const [first = '', second = ''] = [left, right].map(rewritten)
  const words = splitAlike(joinWords(tokensOf(first)), joinWords(tokensOf(second)))
  return [questionOf(first, words[0]), questionOf(second, words[1])]
}

function rewritten(text: string): string {
  const counted = text
    .toLowerCase()
    .replace(
      /(?<![가-힣])(한|두|세|네|다섯|여섯) ?(?=달|번|시간|명)/g,
      (_, word: string) => `${NATIVE_NUMBERS.indexOf(word) + 1}`,
    )
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), counted).replaceAll(
    '¿',
    '',
  )
}

function questionOf(text: string, words: readonly Word[]): Question {
  const terms: Term[] = []
  let negation: Grammar | undefined
  for (const [at, word] of words.entries()) {
    const isLast = at === words.length - 1
    if (/^[안못]$/.test(word.text) && !negation && !isLast) {
      negation = { negated: true, ...(word.text === '못' && { modal: 'can' }) }
      continue
    }
    const isDoubled = negation && word.readings.some(({ negated, modal }) => negated || modal)
    if (isDoubled) terms.push({ text: '안', readings: [{ stem: '안', ...negation }] })
    add(terms, negation ? withGrammar(word, negation) : word, isLast)
    negation = undefined
  }

  const isChoice = OFFERS_CHOICE.test(text) || repeatsItsEnding(terms)
  const kept = terms.filter(({ text, asks }) => {
    if (isChoice) return !CHOICE_WORDS.test(text)
    return asks !== 'what' || !terms.some((term) => term.text.startsWith('방법'))
  })
  return { terms: kept, isChoice, implies: impliedBy(kept) }
}

/** A light verb, or the copula of a question word, gives its grammar to the noun before it. */
function add(terms: Term[], word: Term, isLast: boolean): void {
  const hostAt = terms.findLastIndex((term) => !term.asks)
  const host = terms[hostAt]
  const isFree = host?.readings.every(({ link, weak }) => weak || link !== 'if')
  const lend = (grammar: Grammar) => {
    if (!host || !isFree || host.readings.some(isPredicate)) return false
    terms[hostAt] = withGrammar(host, grammar)
    return true
  }

  const asking = word.readings.findLast(({ stem }) => QUESTION_WORDS.has(stem))
  if (asking) {
    const asks = QUESTION_WORDS.get(asking.stem) as string
    const { stem, voice, ...grammar } = asking
    const isLent = voice && voice !== 'be' && lend({ ...grammar, voice })
    const reading = isLent ? {} : grammar
    terms.push({ text: word.text, asks, readings: [{ ...reading, stem: asks }] })
    return
  }
  const light = word.readings.findLast(({ stem }) => stem === '')
  if (light && (word.text.length > 1 || isLast)) {
    const { stem: _, ...grammar } = light
    if (lend(grammar)) return
  }
  const readings = word.readings.filter(({ stem }) => stem !== '')
  terms.push({ text: word.text, readings })
}

function isPredicate({ link, weak }: Term['readings'][number]): boolean {
  return link !== undefined && !weak
}

/** 한국이야, 일본이야? */
function repeatsItsEnding(terms: readonly Term[]): boolean {
  const endings = terms
    .filter(({ readings }) => readings.some(({ link, weak }) => link === 'main' && !weak))
    .map(({ text }) => text.slice(-1))
  return endings.length === 2 && endings[0] === endings[1] && terms.every(({ asks }) => !asks)
}

function impliedBy(terms: readonly Term[]): string[] {
  const last = terms.at(-1)
  const isAsked = ({ link, weak }: Term['readings'][number]) => link === 'main' && !weak
  if (!last || terms.some(({ asks }) => asks) || last.readings.some(isAsked)) return []
  const kinds = IMPLIED.filter(([noun]) => last.readings.some(({ stem }) => noun.test(stem)))
  return ['what', ...kinds.map(([, asks]) => asks)]
}
