import { expect, test } from 'vitest'
import { compileFilters, parseFilterFlags } from '../../src/policy/filters.js'
import { settleMetadata } from '../../src/policy/metadata.js'
import { UsageError } from '../../src/support/errors.js'

const NOW_MS = Date.parse('2026-08-31T12:00:00Z')
const compile = (...flags) => compileFilters(parseFilterFlags(flags), NOW_MS)
const subjectOf = (fields) => ({
  metadata: settleMetadata([fields], {}, 'a.md').metadata,
  connector: 'rules',
  document: '007',
  title: '휴가',
})

test.each([
  [['department=HR'], { 부서: 'hr' }, {}],
  [['부서=인사'], { department: '인사' }, { department: '인사팀' }],
  [['tag=a', 'Tag=b'], { tag: ['x', 'b'] }, { tag: 'c' }],
  [['tag=a', 'owner=kim'], { tag: 'a', owner: 'kim' }, { tag: 'a' }],
  [['code=007'], { code: '007' }, { code: 7 }],
  [['version=1.10'], { version: '1.10' }, { version: '1.1' }],
  [['amount=1,000'], { amount: 1000 }, { amount: 1 }],
  [['draft=false'], { draft: false }, { draft: true }],
  [['amount>9', 'amount<=20'], { amount: '20' }, { amount: 9 }],
  [['amount=2..5'], { amount: 5 }, { amount: [1, 6] }],
  [['파일=a~b.md'], { 파일: 'a~b.md' }, { 파일: 'a.md' }],
  [['updated_at=2026년 3월 1일'], { 수정일: '2026. 3. 1.' }, { 수정일: '2026. 3. 2.' }],
  [['updated_at=2026-02'], { updated: '2026-02-28' }, { updated: '2026-03-01' }],
  [['updated_at>2025'], { updated: '2026-01-01' }, { updated: '2025-12-31' }],
  [['시행일=2025. 1. 1.~2025. 6. 30.'], { 시행일: 20250630 }, { 시행일: 20250701 }],
  [['시행일=2025. 1. 1...'], { 시행일: 20250101 }, { 시행일: 20241231 }],
  [['수정일<2021'], { 수정일: '2020-01-01' }, { 개정일: '2020-01-01', 수정일: '2026-01-01' }],
  [['updated_at<2 weeks ago'], { updated: '2026-08-16' }, { updated: '2026-08-17' }],
  ...['the last 18 months', '최근 18개월', '18개월 이내'].map((period) => [
    [`updated_at=${period}`],
    { updated_at: '2025-02-28' },
    { updated_at: '2025-02-27' },
  ]),
])('%j admits %j and not %j', (flags, admitted, other) => {
  expect([admitted, other].map(subjectOf).map(compile(...flags).matches)).toEqual([true, false])
})

test('ids match exactly, and metadata cannot pose as one', () => {
  const subject = subjectOf({ document: '7', connector: 'other' })
  const flags = ['document=007', 'document=7', 'connector=rules', 'connector=other', '제목=휴가']
  expect(flags.map((flag) => compile(flag).matches(subject))).toEqual([
    true,
    false,
    true,
    false,
    true,
  ])
})

test('an empty list of terms matches nothing', () => {
  const filters = compileFilters({ tag: [] }, NOW_MS)
  expect([filters.impossible, filters.matches(subjectOf({ tag: [] }))]).toEqual([true, false])
})

test('the key ignores order and spelling, and follows a relative date', () => {
  expect(compile('a=1', 'B=x', 'b=y').key).toBe(compile('b=Y', 'b=x', 'a=1').key)
  const keyAt = (ms) => compileFilters({ updated_at: 'last 3 days' }, NOW_MS + ms).key
  expect(keyAt(0)).toBe(keyAt(1_000))
  expect(keyAt(0)).not.toBe(keyAt(86_400_000))
})

test.each([
  'a',
  '=b',
  'a=',
  'a!=b',
  'a==b',
  'a>soon',
  'updated_at>01/02/2026',
  'updated_at=last 18 mnths',
  'document>1',
])('the flag %s is refused', (flag) => expect(() => parseFilterFlags([flag])).toThrow(UsageError))

test.each([
  [null],
  [[]],
  [{ a: null }],
  [{ a: {} }],
  [{ a: { from: 1 } }],
  [{ a: [[1]] }],
  [{ a: Number.NaN }],
])('the filters %j are refused', (filters) =>
  expect(() => compileFilters(filters, NOW_MS)).toThrow(UsageError),
)
