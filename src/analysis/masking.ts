// Every repetition is bounded, which keeps the time linear in the text.
const GAP = '[\\s.\\-‐-―−_/)]{0,3}'
const BIRTH_DATE = '\\d{2}\\.?(?:0[1-9]|1[0-2])\\.?(?:0[1-9]|[12]\\d|3[01])'
const AREA_CODE = '(?:1[016-9]|2|[3-6][1-5]|70|80|50\\d?)'
const SUBSCRIBER = `${GAP}\\d{3,4}${GAP}\\d{4}`

const MASKS: readonly (readonly [RegExp, string])[] = [
  [/[a-z\d._%+-]{1,64} ?(?:@|[[(]at[\])]) ?[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi, '[email]'],
  [/(?<![가-힣])[가-힣]{1,20}@[a-z\d가-힣-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi, '[email]'],
  [
    new RegExp(`(?<!\\d)${BIRTH_DATE}${GAP}[1-8](?:\\d{6}(?!\\d)|[\\d*x●]{0,5}[*x●])`, 'gi'),
    '[resident number]',
  ],
  [/(?<![\d-])\d{6} ?- ?\d{7}(?![\d-])/g, '[resident number]'],
  [
    new RegExp(
      `(?<!\\d)\\(?(?:\\+?82${GAP}(?:\\(0\\) ?|0)?|0)${AREA_CODE}${SUBSCRIBER}(?!\\d)`,
      'g',
    ),
    '[phone]',
  ],
  [/\+[1-9](?:[ .()-]{0,2}\d){8,14}(?!\d)/g, '[phone]'],
  [/(?<![\w-])(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?![\d-])/g, '[phone]'],
]

/** Replaces resident registration numbers, phone numbers and e-mail addresses with a label. */
export function maskPersonalData(text: string): string {
  const narrow = text.replace(/[０-９＠．－＋]/g, (wide) => wide.normalize('NFKC'))
  return MASKS.reduce((masked, [pattern, label]) => masked.replace(pattern, label), narrow)
}
