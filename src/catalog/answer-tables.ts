export type AnswerTables = Record<never, never>

export const ANSWER_SCHEMA = ''
