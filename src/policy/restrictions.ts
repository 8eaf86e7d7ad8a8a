// Only `readers` and its Korean names say who may read. A writer who says it in other words, such
// as `acl: [hr]` or `공개범위: 인사팀`, means a restriction all the same, so the document must not
// be published as if that were plain metadata. Guessing the principals would be unsafe too.
import type { Metadata, MetadataValue } from '../identity/types.js'
import { JeongbonError } from '../support/errors.js'
import { isOneSlipFrom } from '../support/spelling.js'
import { foldKey, splitList } from './fields.js'
import { isReadersKey, principalOf } from './readers.js'
import type { PolicyRules, ReaderLists } from './types.js'

const NESTING_MAX = 16
const KEY_LENGTH_MAX = 100

const whole = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`)

const PEOPLE = '(?:user|group|role|team|reader|viewer|principal|department|member|email)s?'
const KOREAN_PEOPLE = '(?:대상자?|권한자?|그룹|부서|사용자|인원|직급)'

/** Keys that list people. */
const LIST_KEY = whole(
  '(?:read|view|doc|document)?acls?',
  `(?:allow|allowed|authori[sz]ed|permitted|restricted|deny|denied|blocked|read|view|access|acl|security)${PEOPLE}(?:ids?|list)?`,
  `(?:readers?|viewers?)(?:list|only|ids?|${PEOPLE})`,
  '(?:visible|restricted?|limited|private|accessible)(?:only)?to|onlyvisibleto|sharedwith|readableby',
  'accesscontrol(?:list)?|(?:access|allow)list|(?:who)?can(?:read|view|access)|viewers|principals',
  `(?:열람|접근|조회|읽기|보기|공개|공유)(?:가능|허용|제한|금지)?${KOREAN_PEOPLE}(?:목록)?`,
  `(?:열람|접근|조회)(?:가능|허용)자|열람자(?:들|목록|명단)|(?:허용|권한)${KOREAN_PEOPLE}`,
)

/** Keys that say how open a document is. Any value but an open one restricts. */
const LEVEL_KEY = whole(
  'visibility|(?:read|view)?(?:access|permissions?)|access(?:level|rights?|scope|restrictions?)',
  '(?:confidentiality|sensitivity|clearance)(?:level|label)?|security(?:level|label|class|classification|clearance)',
  '(?:문서)?(?:열람|접근|조회|공개|공유)(?:범위|등급|수준|구분|설정|제한|제어|허용)|공개여부|열람|(?:문서)?권한',
  '(?:문서)?(?:보안|비밀|기밀)(?:등급|수준|구분|레벨)',
)

/** Keys that restrict when they are true, and keys that restrict when they are false. */
const SECRET_FLAG = whole(
  '(?:is)?(?:private|confidential|restricted|secret)',
  '(?:비공개|대외비|기밀|비밀|보안문서|열람제한|접근제한|공개제한)(?:여부)?',
)
const OPEN_FLAG = whole('(?:is)?public', '(?:전체|전사)?공개')

/** Keys with everyday meanings too, which restrict only with a value that plainly does. */
const LABEL_KEY = whole(
  '(?:data|document)?classification|audience|scope|security|privacy|sharing|distribution',
  '보안|(?:문서)?(?:등급|구분|분류)|배포(?:범위|대상)',
)

const OPEN = whole(
  'public|open|visible|all|\\*|any|anyone|every(?:one|body)|unrestricted|unclassified|general|normal',
  'internal|company(?:wide)?|organi[sz]ation|all(?:staff|employees|users)',
  '(?:전체|전사|사내|내부|일반|모두|대외|외부)(?:공개|용)?|공개|(?:전|전체|모든)?(?:임직원|직원|사원|구성원)(?:전체|공개)?|누구나|제한없음|해당없음',
)
const SECRET = whole(
  '(?:strictly|highly|top)?(?:private|confidential|restricted|secret|classified)',
  '비공개|부분공개|제한공개|대외비|사외비|극비|기밀|(?:[1-3]|i{1,3})?급?비밀|열람제한',
)
const YES = whole('true|yes|y|o|1|예|네')
const NO = whole('false|no|n|x|0|아니[오요]')
const NONE = whole('none|n/a|없음|')

const READERS_NAMES = [
  'reader',
  'readers',
  '열람자',
  '열람권한',
  '열람대상',
  '읽기권한',
  '접근권한',
]
/** As letters, so that one wrong key on a Korean keyboard is one slip. */
const READERS_LETTERS = READERS_NAMES.map((name) => name.normalize('NFD'))
const WORDS_LIKE_READERS = whole('(?:header|leader|render|ereader|reaper)s?')

export interface Restriction {
  /** As written, after the keys that it is nested under. */
  readonly key: string
  /** Whom it names. Empty for a label such as `private`. */
  readonly names: readonly string[]
  /** Whether it only says that the document is restricted, and not to whom. */
  readonly isLabel: boolean
  /** Whether the key is right, and its place is not. */
  readonly isMisplaced: boolean
}

/**
 * The first field that restricts and is not a readers key in its place. `stated` are the readers
 * that the document names properly: a field that adds nothing to them is plain metadata.
 */
export function findRestriction(
  fields: Metadata,
  settings: PolicyRules,
  stated: ReaderLists,
  { isReadersRead = true } = {},
): Restriction | undefined {
  const declared = new Set(Object.keys(settings.fields ?? {}).map(foldKey))
  const isCovered = ({ isLabel, names }: Restriction): boolean =>
    stated.some((list) => isLabel || list.every((name) => names.includes(name)))
  for (const [key, value] of Object.entries(fields)) {
    if (declared.has(foldKey(key)) || (isReadersRead && isReadersKey(key))) continue
    for (const found of restrictionsIn(key, value, [])) if (!isCovered(found)) return found
  }
  return undefined
}

/** Its code is that of any readers that cannot be read, so the document closes in the same way. */
export function restrictionError(
  { key, names, isMisplaced }: Restriction,
  place = '',
): JeongbonError {
  const shown = names.slice(0, 5).map((name) => JSON.stringify(name.slice(0, 60)))
  const write = `Write readers: [${shown.join(', ') || 'hr, kim'}]`
  const problem = isMisplaced ? 'is not read there' : 'only "readers" says who may read'
  return new JeongbonError(
    'READERS_UNREADABLE',
    `"${key}"${place} looks like a restriction, but ${problem}, so the document is not published.`,
    {
      hint: isMisplaced
        ? `${write} at the top level of front matter that opens a Markdown file, or in a manifest or a path rule.`
        : `${write} instead, naming who may read. If it restricts nobody, rename it, or declare it under the connector's "fields".`,
    },
  )
}

function* restrictionsIn(
  key: string,
  value: MetadataValue | undefined,
  parents: readonly string[],
): Iterable<Restriction> {
  if (value === undefined || key.length > KEY_LENGTH_MAX || parents.length > NESTING_MAX) return
  const path = [...parents, key]
  const items = Array.isArray(value) ? value : [value]
  for (const item of items.filter(isObject)) {
    for (const [name, inner] of Object.entries(item)) yield* restrictionsIn(name, inner, path)
  }

  // A column's name may carry a note or a mark, and a flattened one its parents.
  const name = foldKey(key)
    .replace(/(?:\(.*\)|\[.*\])?[*:]?$/, '')
    .replace(/^.*\./, '')
  const written = items.flatMap((item) => (isObject(item) ? '{}' : splitList(String(item ?? ''))))
  const words = written.map(foldKey)
  const isMisplaced = isReadersKey(name)
  // `stats: { readers: 120 }` counts them.
  if (typeof value === 'number' && (isMisplaced || name === 'viewers')) return
  if (!isMisplaced && !restricts(name, words)) return

  const isLabel =
    !isMisplaced &&
    words.length > 0 &&
    (/등급|수준|레벨|level|label/.test(name) ||
      words.every((word) => [SECRET, YES, NO].some((kind) => kind.test(word))))
  const names = isLabel
    ? []
    : written.flatMap((one) => (one === '{}' ? [] : (principalOf(one) ?? [])))
  yield { key: path.join('.'), names, isLabel, isMisplaced }
}

function restricts(name: string, words: readonly string[]): boolean {
  const allAre = (...kinds: RegExp[]): boolean =>
    words.every((word) => kinds.some((kind) => kind.test(word)))
  if (SECRET_FLAG.test(name)) return !allAre(NO, NONE, OPEN)
  if (OPEN_FLAG.test(name)) return words.some((word) => NO.test(word) || SECRET.test(word))
  if (LABEL_KEY.test(name)) return words.some((word) => SECRET.test(word))
  if (LEVEL_KEY.test(name)) return !allAre(OPEN, NONE, /^(?:true|yes|y|o|예)$/)
  // With no value it closes, as `readers:` does.
  if (LIST_KEY.test(name)) return words.length === 0 || !allAre(OPEN)
  return isMisspeltReaders(name)
}

function isMisspeltReaders(name: string): boolean {
  if (WORDS_LIKE_READERS.test(name)) return false
  const letters = name.normalize('NFD')
  return READERS_LETTERS.some((known) => isOneSlipFrom(letters, known))
}

function isObject(value: unknown): value is Metadata {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
