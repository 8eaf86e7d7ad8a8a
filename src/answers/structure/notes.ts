import type { Piece } from './lines.js'

const LABELS_MAX = 200
const TOPIC_PARTICLE = /(?<=[가-힣)])(?:[은는]|에게는) /

/** A note says that these words are to be read as a row's or column's name: 부산 as 광역시. */
export interface Alias {
  readonly name: string
  readonly words: string
  readonly note: Piece
}

/** What the notes of a table map to its names, which are the cells that name rows and the columns. */
export function aliasesIn(notes: readonly Piece[], names: readonly string[]): Alias[] {
  const labels = labelsOf(names)
  return notes.flatMap((note) =>
    statementsOf(note.text.replace(/^(?:[※*]|Note:) ?/, ''), labels).flatMap((statement) => {
      const [before = '', after] = statement.split(/: /)
      const parts = statement.split(TOPIC_PARTICLE)
      const [topic, target] = [parts.slice(0, -1).join(' '), parts.length > 1 && parts.at(-1)]
      // "광역시: 부산, 대구" starts with the name, and "부산은 광역시로 본다" ends with it.
      const [naming, words] =
        after === undefined ? (target ? [target, topic] : [statement, statement]) : [before, after]
      const found = labelsIn(naming, labels)
      const others = found.reduce((rest, label) => rest.replace(label, ' '), words)
      const aliased = found.flatMap((label) => labels.get(label) ?? [])
      return aliased.map((name) => ({ name, words: words === naming ? others : words, note }))
    }),
  )
}

/** The names, by each way that a note may refer to them: whole, or by their first or last words. */
function labelsOf(names: readonly string[]): Map<string, string[]> {
  const labels = new Map<string, string[]>()
  const distinct = [...new Set(names)].slice(0, LABELS_MAX)
  for (const name of distinct) {
    const words = name.replace(/\([^)]*\)/g, '').split(/ +/)
    const grades = /^(\d)[·ㆍ](\d)(\S)$/.exec(name)
    const ways = [
      ...words.flatMap((_, at) => [words.slice(at).join(' '), words.slice(0, at).join(' ')]),
      ...(grades ? [`${grades[1]}${grades[3]}`, `${grades[2]}${grades[3]}`] : []),
    ]
    for (const way of new Set(ways.map((one) => one.trim()))) {
      if (way.length > 1) labels.set(way, [...(labels.get(way) ?? []), name])
    }
  }
  return labels
}

/** Without those that are only part of a longer one: 가 지역, but not 지역. */
function labelsIn(text: string, labels: ReadonlyMap<string, unknown>): string[] {
  const found = [...labels.keys()].filter((label) => {
    const at = text.indexOf(label)
    return at >= 0 && !/[\p{L}\p{N}]/u.test(text.charAt(at - 1))
  })
  return found.filter((label) => !found.some((other) => other !== label && other.includes(label)))
}

/** One note may map several things: "금형반은 프레스, 검사반은 조립의 주기를 적용한다". */
function statementsOf(note: string, labels: ReadonlyMap<string, unknown>): string[] {
  return note.split(/ \/ |(?<=\.) |; /).flatMap((sentence) => {
    if (sentence.includes(': ')) return sentence
    const statements: string[] = []
    let open = ''
    for (const part of sentence.split(', ')) {
      open += open === '' ? part : `, ${part}`
      const isWhole = /[가-힣]/.test(open) ? TOPIC_PARTICLE.test(open) : true
      if (!isWhole || labelsIn(open, labels).length === 0) continue
      statements.push(open)
      open = ''
    }
    return statements
  })
}
