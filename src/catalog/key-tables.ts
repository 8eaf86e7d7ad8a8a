export type KeyTables = Record<never, never>

export const KEY_SCHEMA = ''
