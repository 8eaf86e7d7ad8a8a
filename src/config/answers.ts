import { z } from 'zod'

export const answersSchema = z.strictObject({
  /** How many of the best passages a generator is given. */
  passages: z.int().min(1).max(50).default(5),
  /** How long the exact cache keeps an answer; 0 switches it off. */
  cacheDays: z.number().min(0).max(3650).default(7),
  /** Whom to ask when the nearest document names no owner. */
  owner: z.string().min(1).optional(),
  /** The least evidence that gets an answer. */
  abstain: z
    .strictObject({
      /** The learnt chance that the answer is right. */
      confidence: z.number().min(0).max(1).default(0.6),
      /** If given, the best passage's cosine decides instead. */
      cosine: z.number().min(-1).max(1).optional(),
      /** If given, the share of the question's words that a passage has decides instead. */
      coverage: z.number().min(0).max(1).optional(),
      /** If given, the same threshold as a logit. */
      combined: z.number().optional(),
    })
    .prefault({}),
  log: z
    .strictObject({
      /** How long the log keeps an answer; with 0, nothing is logged. */
      days: z.number().min(0).max(36_500).default(365),
      /** Whether to keep the opaque id that a caller gives as `asker`. */
      askers: z.boolean().default(false),
    })
    .prefault({}),
})

export type AnswersSettings = z.output<typeof answersSchema>
