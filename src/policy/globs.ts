import picomatch from 'picomatch'

export type PathTest = (path: string) => boolean

/** Where the path of a JSONL file ends and the id of one of its records begins. */
export const RECORD_BOUNDARY = /\.(?:jsonl|ndjson)(?:\.gz)?\//i

export function holdsRecords(fileName: string): boolean {
  return /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(fileName)
}

/** NFC, with single forward slashes between the names and none around them. */
export function tidyPath(path: string): string {
  return path
    .normalize('NFC')
    .split(/[\\/]/)
    .filter((name) => name !== '' && name !== '.')
    .join('/')
}

/**
 * A readers rule that fails to match leaves a secret open, so a pattern covers all that its writer
 * may have meant. As in .gitignore, a matched folder covers everything below it, and a pattern with
 * no slash before its end matches at any depth. Case is ignored. Brackets and braces match both as
 * glob syntax and literally. Parentheses match only literally: read as an extended glob, `*(사본)*`
 * would match every name.
 */
export function compileGlob(pattern: string): PathTest {
  const written = pattern.trim()
  const anchored = /[\\/][^\\/]/.test(written)
  const tidy = tidyPath(written).replace(/\*\*(?=[^/*])/g, '**/*') || '**'
  const glob = (anchored ? tidy : `**/${tidy}`).replace(/[()+@|$"]/g, '\\$&')

  const readings = new Set([
    // `[대외비]` is a label, never a choice of one syllable.
    glob.replace(/\[([^[\]]*)\]/g, (all, inner) =>
      /[^ -~]/.test(inner) ? `\\[${inner}\\]` : all.replace('[!', '[^'),
    ),
    glob.replace(/[[\]!^]/g, '\\$&'),
    glob.replace(/[[\]!^{}]/g, '\\$&'),
  ])
  const expressions = [...readings].map((reading) =>
    picomatch.makeRe(reading, { dot: true, nonegate: true, fastpaths: false, flags: 'is' }),
  )
  const covers: PathTest = (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const part = path.slice(0, end)
      if (expressions.some((expression) => expression.test(part))) return true
    }
    return false
  }
  return (path) => {
    const tidied = tidyPath(path)
    const boundary = RECORD_BOUNDARY.exec(tidied)
    return (
      covers(tidied) || (!!boundary && covers(tidied.slice(boundary.index + boundary[0].length)))
    )
  }
}

const compiledRules = new WeakMap<object, readonly { pattern: string; covers: PathTest }[]>()

/**
 * The values of the rules that cover a path, the most specific pattern last. The order of the
 * keys plays no part, since it does not survive being stored.
 */
export function matchingRules<T>(
  rules: Readonly<Record<string, T>> | undefined,
  path: string,
): T[] {
  if (!rules) return []
  let compiled = compiledRules.get(rules)
  if (!compiled) {
    compiled = Object.keys(rules)
      .sort()
      .sort((left, right) => specificityOf(left) - specificityOf(right))
      .map((pattern) => ({ pattern, covers: compileGlob(pattern) }))
    compiledRules.set(rules, compiled)
  }
  return compiled.filter(({ covers }) => covers(path)).map(({ pattern }) => rules[pattern] as T)
}

function specificityOf(pattern: string): number {
  return tidyPath(pattern).replace(/[*/]/g, '').length
}
