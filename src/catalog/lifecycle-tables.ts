export type LifecycleTables = Record<never, never>

export const LIFECYCLE_SCHEMA = ''
