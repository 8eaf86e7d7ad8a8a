/** The fields that Jeongbon knows, each with the other names that people give it. */
const STANDARD_FIELDS = {
  title: ['제목', '문서명', '문서제목'],
  version: ['버전'],
  updated_at: [
    ...['수정일', '수정일자', '최종수정일', '개정일', '개정일자', '최종개정일', '갱신일'],
    ...['updated', 'last_updated', 'modified', 'last_modified'],
  ],
  owner: ['담당자', '소유자', '책임자'],
  source_url: ['출처', '원문', '원문링크', 'url'],
  department: ['부서', '부서명', '담당부서', '소관부서', '주관부서', '소관부처'],
  product: ['제품', '제품명', '상품', '상품명'],
  language: ['언어', 'lang'],
  supersedes: ['supercedes'],
}

const STANDARD_BY_FOLDED = new Map(
  Object.entries(STANDARD_FIELDS).flatMap(([name, others]) =>
    [name, ...others].map((written) => [foldKey(written), name] as const),
  ),
)

/** One spelling for `Updated At`, `updated-at` and `updatedAt`. */
export function foldKey(key: string): string {
  return key
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\p{Cf}\0-]/gu, '')
}

export function standardField(key: string): string | undefined {
  return STANDARD_BY_FOLDED.get(foldKey(key))
}

/** Whether the name alone says that the field holds a day: `시행일자`, `created_at`, `dueDate`. */
export function namesADay(key: string): boolean {
  return (
    standardField(key) === 'updated_at' ||
    /(?:(?<!파|메|스타|모바)일|일자|일시|날짜|[a-z]Date|[a-z]At)$/.test(key) ||
    /(?:^|[ _-])date$|[ _-](?:at|on)$/i.test(key)
  )
}

/** A decimal number, with or without thousands commas. `1,5` is none. */
export function parseNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined
  if (typeof value !== 'string' || value.length > 64) return undefined
  const text = value.normalize('NFKC').trim().replace('−', '-')
  if (!/^[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/.test(text)) return undefined
  return Number(text.replaceAll(',', ''))
}

/** A list typed into one cell: `hr, kim`, `hr; kim`, `[hr, kim]` or `["hr", "kim"]`. */
export function splitList(text: string): string[] {
  return text
    .trim()
    .replace(/^\[([^[\]]*)\]$/, '$1')
    .split(/[,;\n，、]/)
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean)
}
