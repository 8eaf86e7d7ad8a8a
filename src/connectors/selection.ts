import { compileGlob, type PathTest } from '../policy/globs.js'
import type { ConnectorSettings } from './settings.js'

const LITTER_NAMES = [
  /\..*/,
  /~\$.*|.*~|#.*#|.*___jb_(?:tmp|old)___|.*_\$folder\$/,
  /.*\.(?:tmp|temp|swp|bak|asv|lock|lck|laccdb|part|partial|crdownload)/,
  /thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r/,
  /__macosx|\$recycle\.bin|#recycle|@eadir|system volume information|lost\+found|node_modules/,
]
const LITTER = new RegExp(`^(?:${LITTER_NAMES.map(({ source }) => source).join('|')})$`, 'i')

export interface Selection {
  /** Hidden names, lock files, system litter and what `exclude` names: files and folders alike. */
  readonly ignores: PathTest
  /** `include` less `exclude`. Not for folders: one that `include` misses may hold what it names. */
  readonly selects: PathTest
}

export function selectionOf({ include, exclude = [] }: ConnectorSettings): Selection {
  const included = include?.map(compileGlob)
  const excluded = exclude.map(compileGlob)
  const excludes: PathTest = (path) => excluded.some((covers) => covers(path))
  return {
    ignores: (path) => path.split('/').some((name) => LITTER.test(name)) || excludes(path),
    selects: (path) => (included?.some((covers) => covers(path)) ?? true) && !excludes(path),
  }
}
