import { fileURLToPath } from 'node:url'

/** The absolute path of a file of this package, the same from `src` and from `dist`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url))
}
