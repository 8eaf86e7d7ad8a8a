import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { packageFile } from '../../src/support/package-file.js'

/** tsc starts each statement of a declaration file at the margin, and indents the rest of it. */
function statementsOf(file: string): string[] {
  return readFileSync(packageFile(`dist/${file}`), 'utf8')
    .replace(/\/\*[\s\S]*?\*\//g, '')
    .split(/^(?=[a-z])/m)
}

/**
 * Every declaration that a user's program can reach from the built package's exports, as
 * `file#Name`, with its text. Another package's is `package#Name`, and is not followed.
 */
export function publicDeclarations(): Map<string, string> {
  const reached = new Map<string, string>()

  function follow(file: string, from: string, name: string): void {
    if (!from.startsWith('.')) reached.set(`${from}#${name}`, '')
    else visit(posix.join(posix.dirname(file), from).replace(/\.js$/, '.d.ts'), name)
  }

  function visit(file: string, name: string): void {
    const declaration = new RegExp(
      `^(?:export |declare )*(?:interface|type|class|const|function) ${name}\\b`,
    )
    for (const statement of statementsOf(file)) {
      const [, list, from] = /^(?:im|ex)port (?:type )?\{(.*)\} from '(.*)'/.exec(statement) ?? []
      const [, original] = new RegExp(`(?:(\\w+) as )?\\b${name}\\b(?! as)`).exec(list ?? '') ?? [
        null,
        null,
      ]
      if (original !== null) follow(file, from, original ?? name)
      if (!declaration.test(statement) || reached.has(`${file}#${name}`)) continue
      reached.set(`${file}#${name}`, statement)
      for (const [, path, inner] of statement.matchAll(/import\(["'](.*?)["']\)\.(\w+)/g))
        follow(file, path, inner)
      // A word before a colon or a parenthesis names a member or a parameter, not a type.
      for (const word of new Set(statement.match(/\b[A-Za-z]\w*\b(?!\??[:('"])/g)))
        visit(file, word)
    }
  }

  for (const name of exportedNames()) visit('index.d.ts', name)
  return reached
}

export function exportedNames(): string[] {
  return statementsOf('index.d.ts')
    .flatMap(
      (statement) =>
        /^export (?:(?:type )?\{(.*)\}|declare const (\w+))/.exec(statement)?.slice(1) ?? [],
    )
    .flatMap((list) => list?.match(/\w+/g) ?? [])
    .sort()
}
