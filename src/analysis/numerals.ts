const DIGITS = '일이삼사오육칠팔구'
const SCALES: Readonly<Record<string, number>> = {
  십: 10,
  백: 100,
  천: 1e3,
  만: 1e4,
  억: 1e8,
  조: 1e12,
  hundred: 100,
  thousand: 1e3,
  k: 1e3,
  million: 1e6,
  mn: 1e6,
  m: 1e6,
  billion: 1e9,
  bn: 1e9,
  b: 1e9,
}

/** 원 as the currency, alone or before a particle. 원칙 and 원장 are other words. */
const WON = '원(?![가-힣])|원(?=[이은을의에만도과으인일입짜어씩까부정미초한당대쯤치넘선권밖보요])'

const NUMBER = '\\d{1,15}(?:\\.\\d{1,6})?'
/** 3천5백, 3천 500 or 3,500: what stands before 만, 억 or 조. */
const GROUP = `(?:(?:${NUMBER} ?천 ?)?(?:${NUMBER} ?백 ?)?(?:${NUMBER} ?십 ?)?(?:${NUMBER})?)`
/** After a space, 만 may begin a word of its own, as in `2024 만료` or `1. 만 60세`. */
const large = (scale: string): string =>
  `(?:(?=\\d)${GROUP}(?:(?<! )${scale}| ?${scale}(?= ?(?:${WON}|달러))) ?)?`
const ENDS_SCALE = `(?:(?![가-힣])|(?=${WON}|[이은을의에도과으인일입짜씩까부미초쯤넘명개건회주불달]))`
const small = (scale: string): string =>
  `(?:${NUMBER}(?:${scale}${ENDS_SCALE}|${scale}(?=\\d)| ${scale}(?= ?(?:${WON}))) ?)?`
const KOREAN =
  `(?:(?<!제 ?)(?=\\d)${GROUP}조(?= ?(?:${WON}|\\d{1,4}[천백]?억)) ?)?${large('억')}${large('만')}` +
  `${small('천')}${small('백')}${small('십')}(?:\\d{1,4}(?= ?(?:${WON})))?`
/** Every part of `KOREAN` is optional, so this sees to it that a scale was read, and no last space. */
const ENDS_KOREAN = '(?<=[십백천만억조](?: ?\\d{1,4})?)'
const ENGLISH =
  `${NUMBER}(?: hundred(?: (?:and )?\\d{1,2}(?!\\d))?(?: (?:thousand|million))?` +
  `| ?(?:thousand|million|billion|mn|bn|k)|(?<=(?:[$₩€£]|krw|usd) ?[\\d.]+)[mb]` +
  `|[mb](?= (?:won|krw|usd|dollars?)))\\b`

/** One number in lower-case text without thousands separators: 300000, 1억 5천만, 1.5k, 3 million. */
export const NUMERAL = new RegExp(
  `(?=\\d)(?:${ENGLISH}|(?<![십백천만억조])(?=${NUMBER} ?[십백천만억조])${KOREAN}${ENDS_KOREAN}|${NUMBER})`,
  'g',
)

/** The value of a match of `NUMERAL`. */
export function valueOfNumeral(numeral: string): number {
  let total = 0
  let group = 0
  let digits = 0
  for (const [piece] of numeral.matchAll(/[\d.]+|[a-z]+|\S/g)) {
    const scale = SCALES[piece]
    if (scale === undefined) digits = Number(piece) || 0
    else {
      if (/^(?:[십백천]|hundred)$/.test(piece)) group += digits * scale
      else {
        total += (group + digits) * scale
        group = 0
      }
      digits = 0
    }
  }
  return Number((total + group + digits).toPrecision(15))
}

const D = `[${DIGITS}]`
const SPELLED_GROUP = `(?:${D}?천 ?)?(?:${D}?백 ?)?(?:${D}?십)?${D}?`
const SPELLED = `(?=[${DIGITS}십백천만])(?:${SPELLED_GROUP}억 ?)?(?:${SPELLED_GROUP} ?만 ?)?${SPELLED_GROUP}`
/** `(단위: 천원)` and `금액(백만원)` name the unit of a table, and are no amounts. */
const STARTS_WORD =
  '(?<=^|[^가-힣\\d]|(?<![가-힣])일?금)(?<!\\d |단위 ?:? ?)(?!(?<=\\()(?:천|만|백만) ?원\\))'
const ENDS_UNIT = '(?:[은는이을의에로으만도간씩입인까부]|(?![가-힣]))'

/**
 * Many words are spelled like numbers (사원, 만일, 천만에요), so a number in Hangul counts only
 * before a unit, or in a shape that no word has.
 */
const SPELLED_NUMBER = new RegExp(
  `${STARTS_WORD}(?:${SPELLED}(?<=[십백천만억]${D}?)(?= ?(?:${WON}|달러))` +
    `|(?:${D}?백)?(?:${D}십${D}??|십${D}|십(?= ))(?= ?(?:개월|퍼센트|프로|시간|[일년분명회])(?! ?(?:개월|[일년분명회])))` +
    `|(?:${D} ?(?=개월|퍼센트)|(?!이)${D} (?=일|년|주)|[삼오육칠팔](?=일|년))(?=(?:개월|퍼센트|주일|.)${ENDS_UNIT})` +
    `|${D}[십백천]만(?![가-힣]))`,
  'g',
)

/** 삼십만 원 → 300000 원, and 1억 오천만 원 → 1억 5000만 원. */
export function koreanNumbersInDigits(text: string): string {
  return text
    .replace(new RegExp(`(?<=\\d[억만천백] ?)${D}(?=[십백천](?:만|${D}| ?원))`, 'g'), digitOf)
    .replace(SPELLED_NUMBER, (spelled) => {
      const numeral = spelled
        .replaceAll(' ', '')
        .replace(new RegExp(`(?<!${D})[십백천]|^[만억]`, 'g'), '1$&')
        .replace(new RegExp(D, 'g'), digitOf)
      return `${valueOfNumeral(numeral)}`
    })
}

const digitOf = (syllable: string): string => `${DIGITS.indexOf(syllable) + 1}`
