import fc from 'fast-check'
import { expect, test } from 'vitest'
import { facetFilter, facetsOf, hasReaderTags, mergeFacets } from '../../src/policy/facets.js'
import { compileFilters } from '../../src/policy/filters.js'
import { mayRead } from '../../src/policy/readers.js'

const NOW_MS = Date.parse('2026-08-31')
const RUNS = { seed: 20_260_301, numRuns: 3_000 }
const NO_FILTERS = compileFilters({}, NOW_MS)
const subjectOf = (metadata) => ({ metadata, connector: 'hr', document: '007', title: '인사' })

/** What the index port promises to do with a filter. */
const passes = (facets, filter) =>
  filter.every(
    ({ tags, intervals }) =>
      tags.some((tag) => facets.tags.includes(tag)) ||
      intervals.some(
        ({ key, min, max }) =>
          facets.intervals[key]?.[0] <= max && facets.intervals[key]?.[1] >= min,
      ),
  )

const principals = fc.subarray(['a', 'b', 'c', 'd', 'e', 'f', '인사'])
const lists = fc.array(principals, { maxLength: 7 })
const member = principals.map((held) => ({ tenant: 't', principals: held }))
const reader = fc.oneof(member, fc.constant({ tenant: 't', operator: true }))

const number = fc.oneof(
  fc.constantFrom(0, -0, 7, 1.1, 1000, 2025, 1e15, 1e300, -1e300, '007', '1.10', '1,000'),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
)
const day = fc.constantFrom('2025-02-28', '2026. 3. 1.', '2026년 3월 1일', '20260301', 20260301)
const period = fc.oneof(day, fc.constantFrom('2025', '2026-03', 'last 18 months', '최근 3일'))
const scalar = fc.oneof(
  number,
  day,
  fc.constantFrom('hr', 'HR', '인사', '인사'.normalize('NFD'), '', true, 'true'),
)
const many = Array.from({ length: 200 }, (_, n) => n)
const value = fc.oneof(
  scalar,
  fc.array(scalar),
  scalar.map((one) => [...many, one, null, { one }]),
)
const KEYS = ['department', '부서', 'Tag', 'tag', '수정일', 'updated', 'title', 'document']
const metadata = fc.dictionary(fc.constantFrom(...KEYS), value, { minKeys: 3 })
const range = fc.oneof(
  ...[number, period].map((bound) =>
    fc.dictionary(fc.constantFrom('gt', 'gte', 'lt', 'lte'), bound, { minKeys: 1, maxKeys: 2 }),
  ),
)
const filters = fc.dictionary(
  fc.constantFrom(...KEYS.slice(0, -1)),
  fc.array(fc.oneof(scalar, period, range), { maxLength: 6 }),
  { minKeys: 1, maxKeys: 2 },
)

test('facets never exclude what the exact check admits, alone or merged', () => {
  let admitted = 0
  const property = fc.property(reader, lists, metadata, filters, (who, policy, fields, written) => {
    const compiled = compileFilters({ ...written, document: ['007', 7] }, NOW_MS)
    const subject = subjectOf(fields)
    if (!mayRead(who, policy) || !compiled.matches(subject)) return
    admitted++
    const [facets, filter] = [facetsOf(policy, subject), facetFilter(who, compiled)]
    expect(passes(facets, filter)).toBe(true)
    expect(passes(mergeFacets([facetsOf([[]], subjectOf({ tag: 3 })), facets]), filter)).toBe(true)

    const keys = [
      ...facets.tags,
      ...Object.keys(facets.intervals),
      ...filter.flatMap(({ tags }) => tags),
    ]
    expect(keys.join('')).toMatch(/^[a-z0-9]+$/)
    expect(filter.every(({ tags, intervals }) => tags.length + intervals.length > 0)).toBe(true)
  })
  fc.assert(property, RUNS)
  expect(admitted).toBeGreaterThan(200)
})

test('reader facets are exact up to four lists, and admit too much beyond', () => {
  const property = fc.property(member, lists, (who, policy) => {
    const facets = facetsOf(policy, subjectOf({}))
    const [exact, proposed] = [mayRead(who, policy), passes(facets, facetFilter(who, NO_FILTERS))]
    return (
      hasReaderTags(facets.tags) && (policy.length <= 4 ? proposed === exact : proposed || !exact)
    )
  })
  fc.assert(property, RUNS)
})

test.each([
  { tag: 'b' },
  { other: 'a' },
  { tag: [] },
  { size: { gt: 5 } },
  { size: { gte: '2025-01-01' } },
])('facets do exclude for %j', (written) => {
  const filter = facetFilter({ tenant: 't', principals: [] }, compileFilters(written, NOW_MS))
  expect(passes(facetsOf([], subjectOf({ tag: 'a', size: 5 })), filter)).toBe(false)
})
