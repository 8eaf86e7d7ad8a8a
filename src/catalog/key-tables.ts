export interface KeyRow {
  tenant: string
  id: string
  /** SHA-256 of the secret, which is random and so needs no slow hash. */
  secret_hash: string
  name: string | null
  /** JSON. */
  principals: string
  role: 'reader' | 'admin' | 'delegate'
  created_at: number
  expires_at: number | null
  revoked_at: number | null
}

export interface KeyTables {
  api_keys: KeyRow
}

export const KEY_SCHEMA = `
create table api_keys (
  tenant text not null references tenants, id text not null unique,
  secret_hash text not null unique, name text, principals text not null, role text not null,
  created_at bigint not null, expires_at bigint, revoked_at bigint,
  primary key (tenant, id)
);
`
