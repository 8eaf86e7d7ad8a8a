import { malformed } from './faults.js'

const TAG = /<(\/?)think(?:ing)?>/
const TAGS = ['<think>', '</think>', '<thinking>', '</thinking>']

/** Drops `<think>…</think>` and leading white space, however the text is cut into pieces. */
export async function* withoutReasoning(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = ''
  let thinking = false
  let begun = false

  function* shown(text: string): Generator<string> {
    const visible = begun ? text : text.trimStart()
    if (thinking || !visible) return
    begun = true
    yield visible
  }

  for await (const piece of pieces) {
    pending += piece
    for (let tag = TAG.exec(pending); tag; tag = TAG.exec(pending)) {
      const closes = tag[1] === '/'
      if (closes && !thinking && (begun || pending.slice(0, tag.index).trim())) {
        throw malformed(
          'ends reasoning that it never began',
          "Turn on the server's reasoning parser, which sends reasoning apart from the answer.",
        )
      }
      yield* shown(pending.slice(0, tag.index))
      thinking = !closes
      pending = pending.slice(tag.index + tag[0].length)
    }
    const last = pending.lastIndexOf('<')
    const mayBeTag = last >= 0 && TAGS.some((tag) => tag.startsWith(pending.slice(last)))
    const settled = mayBeTag ? last : pending.length
    yield* shown(pending.slice(0, settled))
    pending = pending.slice(settled)
  }
  yield* shown(pending)
  if (thinking) throw malformed('ends inside its reasoning')
  if (!begun) throw malformed('is empty')
}
