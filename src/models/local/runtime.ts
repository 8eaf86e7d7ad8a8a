import { createRequire } from 'node:module'
import { packageFile } from '../../support/package-file.js'

/** Earlier versions of onnxruntime-node fail in a second thread. */
const MINOR_VERSION_MIN = 22

/** The user's own onnxruntime-node, which may have a GPU provider, or else our CPU copy. */
export function findRuntime(): { path: string; isOwn: boolean } {
  // The runtime reads the process's real environment, which only the main thread can write.
  process.env.ORT_DISABLE_TELEMETRY ??= '1'
  const require = createRequire(import.meta.url)
  try {
    const [major, minor] = require('onnxruntime-node/package.json').version.split('.').map(Number)
    if (major > 1 || minor >= MINOR_VERSION_MIN) {
      return { path: require.resolve('onnxruntime-node'), isOwn: true }
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error
  }
  return { path: packageFile('dist/onnxruntime/dist/index.js'), isOwn: false }
}
