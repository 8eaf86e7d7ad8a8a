/**
 * Content that `check` found not to match its hash. It is kept for inspection, and never served.
 */
export interface QuarantineRow {
  tenant: string
  source_key: string
  kind: 'revision' | 'passage'
  id: string
  quarantined_at: number
  /** JSON: the ordinals of its activations, which were replaced by deletions. */
  ordinals: string
  /** The row as it was found. */
  content: string
}

/** Exists from the commit that erases a document until every other store is verified clean. */
export interface PurgeRow {
  tenant: string
  source_key: string
  /** The same for all the names that one purge erases. */
  lineage: string
  /**
   * Some ids of its revisions and passages. The purge searches the database files for them as hex
   * text, so they are stored in binary, or the search would find this very row.
   */
  marks: Uint8Array
  verified_at: number | null
  /** Until then a write from a worker that held the document may still land. */
  recheck_at: number | null
}

/** A document whose rows are gone. It is kept so that a restore does not bring the document back. */
export interface RemovalRow {
  tenant: string
  id: string
  /** A hash of its source key, so that the row gives away neither its name nor its text. */
  name_hash: string
  cause: 'purge' | 'deletion'
  removed_at: number
}

/** Exists from the commit that retires a generation until its index is gone for good. */
export interface RetirementRow {
  tenant: string
  generation: string
  /** The generation's row as it was. */
  content: string
  recheck_at: number | null
}

/** The latest comparison of a generation with the one that served then. */
export interface ComparisonRow {
  tenant: string
  generation: string
  baseline: string
  verdict: 'better' | 'similar' | 'worse'
  ndcg_gain: number
}

export interface LifecycleTables {
  history_horizons: { tenant: string; complete_from: number }
  quarantine: QuarantineRow
  purges: PurgeRow
  removals: RemovalRow
  retirements: RetirementRow
  comparisons: ComparisonRow
}

export const LIFECYCLE_SCHEMA = `
create table history_horizons (
  tenant text not null primary key references tenants, complete_from bigint not null
);
create table quarantine (
  tenant text not null, source_key text not null, kind text not null, id text not null,
  quarantined_at bigint not null, ordinals text not null, content text not null,
  primary key (tenant, source_key, id, quarantined_at),
  foreign key (tenant, source_key) references documents on delete cascade
);
create table purges (
  tenant text not null references tenants, source_key text not null, lineage text not null,
  marks bytea not null, verified_at bigint, recheck_at bigint,
  primary key (tenant, source_key)
);
create table retirements (
  tenant text not null references tenants, generation text not null, content text not null,
  recheck_at bigint,
  primary key (tenant, generation)
);
create table comparisons (
  tenant text not null, generation text not null, baseline text not null, verdict text not null,
  ndcg_gain double precision not null,
  primary key (tenant, generation),
  foreign key (tenant, generation) references generations on delete cascade
);
create index runs_by_title on runs (tenant, title_hash) where title_hash is not null;
`

/** A catalog of format 1 kept no record of its clock, so its first request checks every date. */
export const WITHDRAWAL_SCHEMA = `
alter table tenants add column clock_ms bigint;
alter table tenants add column is_index_behind integer not null default 0;
update tenants set clock_ms = 253402300799000;
alter table connectors add column dated_by text;
alter table documents add column history_id text;
alter table documents add column first_ordinal integer not null default 1;
alter table documents add column carried text;
create index documents_gone on documents (tenant, connector, seen_sequence) where listed = 0;
create table removals (
  tenant text not null, id text not null, name_hash text not null, cause text not null,
  removed_at bigint not null,
  primary key (tenant, id)
);
`
