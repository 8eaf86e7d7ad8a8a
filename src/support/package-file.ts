import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { JeongbonError, messageOf } from './errors.js'

/** The absolute path of a file of this package, the same from `src` and from `dist`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url))
}

/** For a file that the package should hold, such as a model's weights. */
export function unreadablePackageFile(relativePath: string, cause: unknown): JeongbonError {
  const message = `Cannot read the package's ${relativePath}: ${messageOf(cause)}.`
  return new JeongbonError('PACKAGE_DAMAGED', message, {
    hint: 'Install Jeongbon again. If you copy or bundle it, keep `weights` beside `dist`.',
    cause,
  })
}

let version: string | undefined

export function packageVersion(): string {
  version ??= JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version as string
  return version
}
