import { describe, expect, test } from 'vitest'
import { parseDay } from '../../src/policy/dates.js'
import { settleMetadata } from '../../src/policy/metadata.js'

const settle = (fields, settings = {}, path = 'a.md') =>
  settleMetadata([fields], settings, path).metadata
const withCode = (code) => expect.objectContaining({ code })

describe('dates', () => {
  test.each([
    ...[
      '2026-03-21',
      '2026. 3. 21.',
      '2026.03.21',
      '2026/3/21',
      '2026년 3월 21일',
      '2026년3월21일',
    ],
    ...['2026. 3. 21.(토)', '2026년 3월 21일 토요일', '2026. 3. 21. 시행', '2026년 3월 21일부터'],
    ...['２０２６．３．２１', '20260321', '2026. 3. 21. 오후 3:05:00', '2026-03-21T00:30:00+09:00'],
    ...['March 21, 2026', '21 Mar 2026', '21-Mar-2026', '3/21/2026', '21.03.2026'],
    ...['Sat, 21 Mar 2026 09:00:00 GMT', 20260321, new Date('2026-03-21')],
  ])('%s is read', (written) => {
    expect(parseDay(written)).toBe('2026-03-21')
  })

  test.each([
    '01/02/2026',
    '26.03.21',
    '2026-02-29',
    '2026-13-01',
    '2026',
    '1.2.3',
    '어제',
    new Date('x'),
  ])('%s is no clear day', (written) => expect(parseDay(written)).toBeUndefined())
})

test('Korean keys fill the standard fields, and stay beside them', () => {
  const fields = { 제목: '휴가\n규정', '담당 부서': '인사', 개정일: '2026. 3. 1.', readers: ['hr'] }
  const { metadata, title } = settleMetadata([fields], {}, 'a.md')
  expect(title).toBe('휴가 규정')
  expect(metadata).toMatchObject({
    department: '인사',
    '담당 부서': '인사',
    updated_at: '2026-03-01',
    개정일: '2026-03-01',
  })
  expect(metadata).not.toHaveProperty('readers')
})

test('a specific default beats a general one, and the document beats both unless it is blank', () => {
  const defaults = { '인사/**': { 부서: '인사' }, '**': { department: '총무', owner: 'kim' } }
  expect(settle({}, { defaults })).toEqual({ department: '총무', owner: 'kim' })
  expect(settle({ owner: '' }, { defaults }, '인사/a.md')).toMatchObject({
    department: '인사',
    owner: 'kim',
  })
  expect(settle({ Department: '법무' }, { defaults }, '인사/a.md')).toEqual({
    department: '법무',
    owner: 'kim',
  })
})

test.each([
  ['number', '1,200.5', 1200.5, '1,5'],
  ['number', '1.2005E+03', 1200.5, '1E+999'],
  ['boolean', '예', true, 'maybe'],
  ['date', '2026년 3월 1일', '2026-03-01', '01/02/2026'],
  ['url', 'https://example.com/a', 'https://example.com/a', 'javascript:void(0)'],
  ['list', 'a; b', ['a', 'b'], { a: 1 }],
  ['string', 7, '7', { a: 1 }],
])('a %s field is converted or named', (type, written, value, wrong) => {
  const settings = { fields: { my_field: type } }
  expect(settle({ 'My Field': written }, settings)).toEqual({ my_field: value })
  expect(() => settle({ my_field: wrong }, settings)).toThrow(/^"my_field" is/)
})

test('a required field may come under another name or from a default', () => {
  const fields = { owner: { required: true } }
  expect(() => settle({ owner: ' ' }, { fields })).toThrow(withCode('METADATA_MISSING'))
  expect(settle({ 담당자: '김' }, { fields }).owner).toBe('김')
  expect(settle({}, { fields, defaults: { '**': { owner: '이' } } }).owner).toBe('이')
})

test('the day of coming into force is read as a day under any name', () => {
  const settings = { effective: '발효' }
  expect(settle({ 발효: 20260301 }, settings)).toEqual({ 발효: '2026-03-01' })
  expect(settle({}, settings)).toEqual({})
})

test('NFD, NULs and CRLF leave no trace', () => {
  expect(settle({ ['분류'.normalize('NFD')]: '휴\0가\r\n'.normalize('NFD') })).toEqual({
    분류: '휴가',
  })
})

test.each([
  ['long', { note: 'x'.repeat(300_000) }],
  ['wide', Object.fromEntries(Array.from({ length: 257 }, (_, n) => [`k${n}`, n]))],
  ['deep', { tree: JSON.parse('['.repeat(17) + ']'.repeat(17)) }],
])('metadata that is too %s is refused', (_, fields) => {
  expect(() => settle(fields)).toThrow(withCode('METADATA_TOO_LARGE'))
})
