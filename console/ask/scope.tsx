import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useGet } from '../api/hooks.js'
import type { FilterField } from '../api/types.js'
import { Field, Select, useShown } from '../parts/form.js'
import { Fault } from '../parts/states.js'
import { go, linkHere, param, route } from '../shell/route.js'
import { fieldName, t } from '../shell/words.js'

const FILTER = 'filter.'
const FIELDS_AT_FIRST = 2

export interface Scope {
  readonly filters: Record<string, string>
  readonly asOf: string | undefined
}

export function currentScope(): Scope {
  const filters = [...route.value.params]
    .filter(([name]) => name.startsWith(FILTER))
    .map(([name, value]) => [name.slice(FILTER.length), value])
  return { filters: Object.fromEntries(filters), asOf: param('asOf') || undefined }
}

export function ScopeFields(): VNode {
  const { data, error } = useGet<{ fields: FilterField[] }>('fields')
  const [isAll, setAll] = useState(false)
  const { filters, asOf = '' } = currentScope()
  const offered = new Map(data?.fields.map(({ key, values }) => [key, values]))
  const first = [...offered.keys()].slice(0, isAll ? undefined : FIELDS_AT_FIRST)
  // A link may hold a filter that is not on offer, and it must be possible to see and clear it.
  const keys = [...new Set([...first, ...Object.keys(filters)])]
  return (
    <section class="scope" aria-label={t('검색 범위', 'Filters')}>
      {keys.map((key) => {
        const value = param(FILTER + key)
        const values = new Set(['', ...(offered.get(key) ?? []), value])
        return (
          <Select
            key={key}
            label={fieldName(key)}
            value={value}
            options={[...values].map((one) => [one, one || t('전체', 'Any')])}
            onChange={(chosen) => go(linkHere({ [FILTER + key]: chosen }))}
          />
        )
      })}
      <Field label={t('기준일', 'As of')}>
        <input
          ref={useShown(asOf)}
          type="date"
          min="1900-01-01"
          max="9999-12-31"
          onChange={({ currentTarget: { value, validity } }) =>
            validity.valid && go(linkHere({ asOf: value }))
          }
        />
      </Field>
      {offered.size > first.length && (
        <button type="button" class="quiet" onClick={() => setAll(true)}>
          {t('필터 더 보기', 'More filters')}
        </button>
      )}
      <Fault error={error} />
    </section>
  )
}
