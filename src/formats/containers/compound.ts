import cfb from 'cfb'
import { damaged } from '../faults.js'

/** The streams of a compound file (OLE), by path from its root. */
export function streamsOf(bytes: Buffer): Map<string, Buffer> {
  let container: cfb.CFB$Container
  try {
    container = cfb.parse(bytes)
  } catch {
    throw damaged('its directory cannot be read')
  }
  const streams = new Map<string, Buffer>()
  container.FileIndex.forEach(({ content, size, type }, at) => {
    const path = container.FullPaths[at] as string
    if (type !== 2) return
    if ((content?.length ?? 0) < size) throw damaged('a stream is cut short')
    const stream = Buffer.isBuffer(content) ? content : Buffer.from(content ?? [])
    streams.set(path.slice(path.indexOf('/') + 1), stream)
  })
  return streams
}
