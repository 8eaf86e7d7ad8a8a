// The fields that each public call takes, argument by argument. The types tie this table to the
// calls, so a new call or option does not compile until it is listed here.
import type { ChunksOptions } from '../search/chunks.js'
import type { CallShapes, ShapeOf } from './check-fields.js'
import type { OpenOptions } from './open.js'
import type { Jeongbon } from './types.js'

const TENANT = { tenant: true, signal: true } as const
const DOCUMENT = { ...TENANT, connector: true } as const
const PERIOD = { ...TENANT, days: true } as const
const PAGE = { limit: true, cursor: true } as const
const RESTORE = { replace: true, signal: true } as const
const REVIEW = { ...TENANT, evidenceVersion: true } as const
const SYNC = {
  ...TENANT,
  path: true,
  name: true,
  allowMassDelete: true,
  allowWidening: true,
} as const

const READ = {
  reader: { tenant: true, principals: true, operator: true },
  filters: true,
  asOf: true,
  signal: true,
} as const

const QA_DRAFT = {
  question: true,
  answer: true,
  evidence: { document: true, connector: true, quote: true, chunkId: true },
} as const

export const OPEN_FIELDS: ShapeOf<OpenOptions> = {
  data: true,
  config: true,
  env: true,
  connectorTypes: true,
  onProgress: true,
  onNotice: true,
  create: true,
  now: true,
  onActivity: true,
}

export const CHUNKS_FIELDS: ShapeOf<ChunksOptions> = { ...READ, document: true, connector: true }

export const CALL_FIELDS: CallShapes<Jeongbon> = {
  sync: [{ ...SYNC, dryRun: true }],
  watch: [{ ...SYNC, onReport: true, onError: true }],
  search: [
    true,
    {
      ...READ,
      limit: true,
      mode: true,
      perDocument: true,
      rerank: true,
      rewrite: true,
      explain: true,
    },
  ],
  ask: [
    true,
    {
      ...READ,
      history: { question: true, answer: true },
      asker: true,
      rerank: true,
      rewrite: true,
      onSentence: true,
    },
  ],
  openCitation: [true, { ...READ, whole: true }],
  filterFields: [READ],
  status: [TENANT],
  evaluate: [true, { ...READ, mode: true, rerank: true }],
  tune: [true, { ...READ, rerank: true }],
  close: [],

  answers: {
    feedback: [true, { helpful: true, comment: true }, TENANT],
    unanswered: [{ ...PERIOD, limit: true }],
    statistics: [PERIOD],
    evaluate: [true, { ...READ, rerank: true }],
  },

  documents: {
    list: [{ ...DOCUMENT, ...PAGE, text: true, state: true }],
    put: [
      { id: true, content: true, fileName: true, title: true, readers: true, metadata: true },
      { ...DOCUMENT, allowWidening: true },
    ],
    delete: [true, DOCUMENT],
    history: [true, DOCUMENT],
    diff: [true, { ...DOCUMENT, from: true, to: true }],
    rollback: [true, { ...DOCUMENT, to: true }],
    releaseRollback: [true, DOCUMENT],
    hold: [true, true, DOCUMENT],
    releaseHold: [true, DOCUMENT],
    purge: [true, DOCUMENT],
  },

  editions: {
    list: [TENANT],
    audit: [true, { ...DOCUMENT, revision: true, since: true, limit: true }],
  },

  generations: {
    list: [TENANT],
    build: [TENANT],
    compare: [true, { ...TENANT, generation: true, mode: true, rerank: true }],
    switch: [{ ...TENANT, generation: true, force: true }],
    rollback: [{ ...TENANT, force: true }],
    retire: [true, TENANT],
  },

  keys: {
    create: [
      {
        ...TENANT,
        name: true,
        principals: true,
        admin: true,
        actsForUsers: true,
        expiresInDays: true,
      },
    ],
    list: [TENANT],
    revoke: [true, TENANT],
    verify: [true],
  },

  maintenance: {
    runs: [{ ...DOCUMENT, document: true, limit: true }],
    retry: [{ ...DOCUMENT, document: true }],
    check: [{ ...TENANT, repair: true, onPlan: true }],
    embeddingCounts: [PERIOD],
    gc: [{ ...TENANT, dryRun: true, compact: true }],
    backup: [true, { signal: true }],
    restore: [true, RESTORE],
    copyCatalog: [RESTORE],
  },

  qa: {
    list: [{ ...TENANT, ...PAGE, state: true, text: true, document: true }],
    get: [true, TENANT],
    add: [QA_DRAFT, TENANT],
    approve: [true, REVIEW],
    edit: [true, QA_DRAFT, REVIEW],
    retire: [true, TENANT],
    import: [true, { ...TENANT, llm: true }],
    export: [TENANT],
    calibrate: [true, TENANT],
    bake: [{ ...TENANT, coverage: true, budget: true, document: true, retry: true }],
  },

  services: {
    work: [{ ...TENANT, untilIdle: true, onError: true }],
    doctor: [TENANT],
  },
}
