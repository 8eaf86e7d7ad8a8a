import { z } from 'zod'

const count = z
  .int()
  .min(1)
  .max(2 ** 31 - 1)

/** Limits on reading one office file, its converter included. */
export const parsersSchema = z.strictObject({
  timeoutMs: count.optional(),
  memoryMegabytes: count.optional(),
  unpackedMegabytes: count.optional(),
  processes: count.optional(),
})

export type ParserSettings = z.output<typeof parsersSchema>
