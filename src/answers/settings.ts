import { z } from 'zod'

export const answersSchema = z.strictObject({})
