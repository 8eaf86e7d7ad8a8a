import { z } from 'zod'

export const serverSchema = z.strictObject({})
