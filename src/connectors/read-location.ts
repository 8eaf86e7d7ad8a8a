import { createReadStream } from 'node:fs'
import type { Context } from '../support/context.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import { reasonOf } from './folder/store.js'
import { isS3 } from './location.js'
import type { ConnectorSettings } from './settings.js'
import { collect } from './store.js'

/** The bytes of one file or `s3://` object. */
export async function readLocation(
  location: string,
  context: Context,
  { s3, signal }: { s3?: ConnectorSettings['s3']; signal?: AbortSignal | undefined } = {},
): Promise<Uint8Array> {
  if (isS3(location)) {
    const { readObject } = await import('./s3/store.js')
    return readObject(location, s3, context.env, signal)
  }
  try {
    return await collect(location, createReadStream(location, { signal }))
  } catch (cause) {
    signal?.throwIfAborted()
    if (cause instanceof JeongbonError) throw cause
    throw new UsageError('FILE_UNREADABLE', `Cannot read ${location}: ${reasonOf(cause)}.`, {
      hint: 'Give the path of a file that you may read.',
      cause,
    })
  }
}
