import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** The absolute path of a file of this package, the same from `src` and from `dist`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url))
}

let version: string | undefined

export function packageVersion(): string {
  version ??= JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version as string
  return version
}
