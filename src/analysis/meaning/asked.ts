import { fold } from '../words.js'

/** What a question is after. `number` is any amount, as in "얼마나 돼요?". */
export type AskedType =
  | 'money'
  | 'percent'
  | 'duration'
  | 'clock'
  | 'when'
  | 'count'
  | 'number'
  | 'contact'
  | 'person'
  | 'place'
  | 'list'
  | 'steps'
  | 'whether'
  | 'other'

export interface Asked {
  readonly type: AskedType
  /** The unit that it names, as `Value` has it: `day` for 며칠, `명` for 몇 명. */
  readonly unit?: string | undefined
}

const HOW_MANY = String.raw`how many (?:\w+ ){0,2}?`

/** The first that matches decides: plain question words, then words that only imply a type. */
const CUES: readonly (readonly [AskedType, RegExp, string?])[] = [
  [
    'contact',
    /(?:내선|전화|연락처|번호)\S* ?(?:몇 ?번|뭐|알려|좀|어떻게 [되돼])|몇 ?번으로|어디로 전화/,
  ],
  ['percent', /몇 ?(?:퍼|프로|%|배)|what percent|how many percent/],
  ['duration', new RegExp(`몇 ?시간|${HOW_MANY}hours`), 'hour'],
  ['clock', /몇 ?시|what (?:time|hours)/],
  [
    'when',
    /며칠 ?날|(?:날|지급일|급여일)\S? 며칠|(?:며칠|몇 ?일)에(?! ?한)|몇 ?월|무슨 ?요일|(?:which|what) (?:day|month|date)/,
    'date',
  ],
  ['duration', new RegExp(`며칠|몇 ?일|몇 ?박|${HOW_MANY}(?:days|nights)`), 'day'],
  ['duration', new RegExp(`몇 ?(?:개월|달)|${HOW_MANY}months`), 'month'],
  ['duration', new RegExp(`몇 ?주|${HOW_MANY}weeks`), 'week'],
  ['duration', new RegExp(`몇 ?년|몇 ?해|${HOW_MANY}years`), 'year'],
  ['duration', new RegExp(`몇 ?[분초]|${HOW_MANY}(?:minutes|seconds)`), 'minute'],
  ['count', /몇 ?[살세]|how old|what age/, 'age'],
  ['count', /몇 ?(?:번|회|차례)|how many times/, 'times'],
  ['count', /몇 ?(?:명|사람)|how many people/, 'people'],
  ['place', /몇 ?층|(?:which|what) floor/],
  ['count', /몇|how many/],
  [
    'duration',
    /얼마 ?(?:동안|만에|마다|[전안]에)|얼마나 ?(?:오래|걸|길|자주|일찍|미리|빨리|쉬|쉴|기다)|(?:기간|기한|주기|시간|휴가|휴직)\S? (?:(?!중|동안)\S+ )?얼마|how (?:long|often|early|soon|fast|quickly|far in advance|much (?:leave|notice|time))/,
  ],
  ['percent', /(?:비율|[가-힣][률율])\S? ?(?:얼마|어떻게)/],
  ['number', /얼마나|how (?:big|large|heavy|far|high)/],
  ['money', /얼마|how much/],
  ['when', /언제|\bwhen(?:'?s| (?:is|are|do|does|did|will|can|should|must))\b|^when\b|by when/],
  ['list', /누구누구|어디어디/],
  [
    'person',
    /누구|누가(?! \S+[는은ㄴ]지)|어느 (?:부서|팀)|^who\b|\bwho (?:do|is|should|can|\w+s)\b|\bwhom\b/,
  ],
  ['place', /어디|어느 (?:곳|쪽)|\bwhere\b/],
  [
    'list',
    /뭐뭐|종류|목록|(?:뭐|무엇|뭣)[가이]? ?있|어떤 (?:것|게|경우)|(?:무슨|어떤) 서류|준비물|우선순위|경우[가는]? (?:뭐|무엇)|what can i|what (?:kinds?|types?|documents)|\blist\b/,
  ],
  [
    'steps',
    /순서|절차|단계별|뭐부터|방법|[는ㄴ] ?법(?![가-힣])|어떻게(?! ?[되돼됨됩])|어떡|어케|how (?:do|to|can|should)|\bsteps?\b|what (?:do|should) i (?:need to )?do|procedure/,
  ],
  ['contact', /내선|전화번호|연락처|이메일 주소|phone number|extension number/],
  ['whether', /^(?:can|could|may|is|are|do|does|did|will|am|must|should)\b|, (?:can|do|is|am) /],
  ['percent', /비율|[가-힣][률율](?![가-힣]{2})|percentage|\brate\b/],
  ['duration', /(?:기간|주기|일수|유효시간)\S?(?: 어떻게| 알려|[?.!~ㅠㅜㅋㅎ ]*$)/],
  [
    'when',
    /(?:기한|마감|날짜|시기|지급일|시간)\S?(?: 어떻게| 알려|[?.!~ㅠㅜㅋㅎ ]*$)|deadline|\b(?:hours|time)[?.!~ㅠㅜㅋㅎ ]*$/,
  ],
  [
    'money',
    /(?:한도|금액|상한|가격|요금|수당|[가-힣][비료금값])[은는이가]?(?:요| 어떻게| 알려|[?.!~ㅠㅜㅋㅎ ]*$)|^(?!.*\b(?:if|happens)\b).*\b(?:limit|cap|budget|allowance|stipend|price|fee|bonus|cost)\b/,
  ],
  ['other', /뭐|뭔|무엇|무슨|어떤|어떻게|왜|알려|\b(?:what|which|why|how)/],
  [
    'whether',
    /(?:나요|까요?|가요|[되돼됨]|돼요|되요|가능|있[어음나]요?|[어아해줘와]요?|[냐니나죠])[?.!~ㅠㅜㅋㅎ ]*$/,
  ],
]

export function askedBy(question: string): Asked {
  const folded = fold(question).replace(/’/g, "'")
  // In a told situation, the last sentence is the one that asks.
  const last = folded.split(/(?<=[.?!]) /).findLast((sentence) => sentence.trim().length > 8)
  const [type = 'other', , unit] = CUES.find(([, cue]) => cue.test(last ?? folded)) ?? []
  return { type, unit }
}

export function asksForAmount({ type }: Asked): boolean {
  return ['money', 'percent', 'duration', 'clock', 'when', 'count', 'number'].includes(type)
}
