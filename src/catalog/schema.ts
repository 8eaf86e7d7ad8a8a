const WORK_COLUMNS = `
  tenant text not null, source_key text not null, connector text not null,
  state text not null, lease text, attempts integer not null, not_before bigint,
  failed_stage text, error_code text, error_message text`

const OF_DOCUMENT = 'foreign key (tenant, source_key) references documents on delete cascade'
const OF_REVISION = 'foreign key (tenant, revision_id) references revisions on delete cascade'
const OF_GENERATION = 'foreign key (tenant, generation) references generations on delete cascade'

/** SQL that both dialects read alike, parents before children. `tables.ts` explains the columns. */
export const DOCUMENT_SCHEMA = `
create table tenants (
  tenant text not null primary key, epoch text not null, sequence bigint not null,
  serving_generation text, time_zone text, next_change_day text
);
create table connectors (
  tenant text not null references tenants, name text not null, location text,
  settings text not null, floor_sequence bigint not null, synced_at bigint, failures text not null,
  primary key (tenant, name)
);
create table generations (
  tenant text not null references tenants, id text not null, settings text not null,
  embedder_identity text, chunker text not null, analyser text not null, embedder text not null,
  dimensions integer, index_location text not null, created_at bigint not null, served_at bigint,
  primary key (tenant, id)
);
create table documents (
  tenant text not null, source_key text not null, connector text not null,
  document_id text not null, path text not null, file_name text not null,
  seen_sequence bigint not null, listed integer not null,
  hint text, fingerprint text, byte_hash text,
  desired_revision text, desired_readers text not null, desired_day text,
  pinned_revision text, staged integer not null,
  published_revision text, active_revision text, readers text not null, next_change_day text,
  deleted_at bigint, delete_cause text, predecessor text, lineage text not null, legal_hold text,
  active_ordinal integer, desired_supersedes text, supersedes text,
  superseded_by text, serves_from text, serves_until text,
  primary key (tenant, source_key),
  foreign key (tenant, connector) references connectors
);
create index documents_by_id on documents (tenant, document_id);
create index documents_by_lineage on documents (tenant, lineage);
create index documents_by_change_day on documents (tenant, next_change_day)
  where next_change_day is not null;
create index documents_by_claim on documents (tenant, desired_supersedes)
  where desired_supersedes is not null;
create index documents_by_edition on documents (tenant, connector)
  where coalesce(supersedes, superseded_by, serves_from) is not null;
create index documents_in_force on documents (tenant, connector, active_revision)
  where coalesce(active_revision, next_change_day) is not null;
create index documents_unsettled on documents (tenant, document_id)
  where staged = 1 or active_revision is null;
create table history_indexes (
  tenant text not null, generation text not null, stamp text not null, first_day text,
  primary key (tenant, generation), ${OF_GENERATION}
);
create table originals (
  tenant text not null, source_key text not null, byte_hash text not null, bytes bytea not null,
  primary key (tenant, source_key, byte_hash), ${OF_DOCUMENT}
);
create table revisions (
  tenant text not null, id text not null, source_key text not null,
  canonical_hash text not null, text_hash text not null, byte_hash text not null,
  parser text not null, title text, stated_title text, metadata text not null,
  readers text not null, characters integer not null, created_at bigint not null,
  spans text not null, text text not null,
  primary key (tenant, id),
  unique (tenant, source_key, canonical_hash, parser), ${OF_DOCUMENT}
);
create index revisions_by_bytes on revisions (tenant, byte_hash);
create index revisions_by_text on revisions (tenant, text_hash);
create index revisions_by_title on revisions (tenant, lower(substr(title, 1, 200)))
  where title is not null;
create table activations (
  tenant text not null, source_key text not null, ordinal integer not null,
  revision_id text not null, cause text not null, activated_at bigint not null, effective_day text,
  primary key (tenant, source_key, ordinal), ${OF_DOCUMENT}, ${OF_REVISION}
);
create index activations_by_revision on activations (tenant, revision_id);
create table passages (
  tenant text not null, id text not null, source_key text not null, content_hash text not null,
  input_hash text not null, context text not null, text text not null,
  primary key (tenant, id), ${OF_DOCUMENT}
);
create index passages_by_document on passages (tenant, source_key);
create index passages_by_input on passages (tenant, input_hash);
create table chunks (
  tenant text not null, revision_id text not null, chunker text not null,
  ordinal integer not null, id text not null, passage_id text not null,
  start_offset integer not null, end_offset integer not null, gap text,
  heading_path text not null, page integer, clause text,
  section_start integer not null, section_end integer not null, section_hash text not null,
  primary key (tenant, revision_id, chunker, ordinal),
  unique (tenant, id),
  unique (tenant, passage_id, revision_id), ${OF_REVISION},
  foreign key (tenant, passage_id) references passages on delete cascade
);
create table vectors (
  tenant text not null references tenants, embedder text not null, input_hash text not null,
  vector bytea not null,
  primary key (tenant, embedder, input_hash)
);
create table vector_claims (
  tenant text not null references tenants, embedder text not null, input_hash text not null,
  lease text not null,
  primary key (tenant, embedder, input_hash)
);
create table embedding_log (
  tenant text not null references tenants, started_at bigint not null,
  made bigint not null, spared bigint not null,
  primary key (tenant, started_at)
);
create table runs (
  tenant text not null, id text not null, source_key text not null, revision_id text not null,
  generation text not null, stage text not null, chunk_count integer not null,
  title_input text, title_hash text, updated_at bigint not null,
  primary key (tenant, id),
  unique (tenant, revision_id, generation), ${OF_REVISION}, ${OF_GENERATION}
);
create table intake (
  ${WORK_COLUMNS}, job text, size_bytes bigint not null,
  primary key (tenant, source_key), ${OF_DOCUMENT}
);
create index intake_by_state on intake (tenant, state, connector);
create index intake_by_lease on intake (tenant, lease) where lease is not null;
create table outbox (
  ${WORK_COLUMNS}, generation text not null, version integer not null, recheck_at bigint,
  queued_at bigint,
  primary key (tenant, source_key, generation), ${OF_DOCUMENT}, ${OF_GENERATION}
);
create index outbox_by_state on outbox (tenant, state, generation, connector);
create index outbox_by_lease on outbox (tenant, lease) where lease is not null;
create table leases (
  tenant text not null references tenants, id text not null, host text not null,
  pid integer not null, expires_at bigint not null,
  primary key (tenant, id)
);
`
