import { z } from 'zod'

export const retentionSchema = z.strictObject({})
