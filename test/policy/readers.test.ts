import { describe, expect, test } from 'vitest'
import { readFrontMatter } from '../../src/formats/front-matter.js'
import { compileGlob } from '../../src/policy/globs.js'
import { allOf, checkReader, mayRead, ownReaders, ruleReaders } from '../../src/policy/readers.js'

const as = (...principals) => checkReader({ tenant: 't', principals })

describe('readers', () => {
  test('absent is everyone, an empty list nobody, and an operator reads all', () => {
    const nobody = ownReaders({ readers: [] })
    expect(mayRead(as(), ownReaders({}))).toBe(true)
    expect([as(), as('hr')].map((reader) => mayRead(reader, nobody))).toEqual([false, false])
    expect(mayRead(checkReader({ tenant: 't', operator: true }), nobody)).toBe(true)
  })

  test('any principal satisfies a list, and every list must be satisfied', () => {
    const rules = { readers: { '인사/**': ['hr', 'ceo'], '재무/**': ['finance'] } }
    const lists = allOf(ruleReaders(rules, '인사/급여.md'), ownReaders({ readers: ['kim', 'ceo'] }))
    const readers = [as('hr'), as('kim'), as('CEO'), as('hr', 'kim'), as('ceo')]
    expect(readers.map((reader) => mayRead(reader, lists))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ])
  })

  test.each(['readers', 'Reader', '열람 권한'])('%s in broken front matter is refused', (key) => {
    const read = (text, name) => () => readFrontMatter(Buffer.from(text), name)
    expect(read(`---\n${key}: [hr\n---\nx`, 'a.txt')).toThrow('unreadable')
    expect(read(`\n---\n${key}: [hr]\n---\nx`, 'a.md')).toThrow('unreadable')
  })

  test('equal policies have one form', () => {
    expect(allOf([['b', 'a', 'a'], ['c']], [['c', 'd']])).toEqual([['c'], ['a', 'b']])
  })

  test.each([
    { Readers: 'kim, 인사' },
    { ' READERS ': '[kim; 인사]' },
    { reader: '["kim", "인사"]' },
    { '열람 권한': [' kim ', '인사'.normalize('NFD')] },
    { '열람자(그룹)*': 'kim\n인사' },
  ])('%j is read', (fields) => {
    expect(ownReaders(fields)).toEqual([['kim', '인사']])
  })

  test.each([
    [null],
    [''],
    [' , '],
    [true],
    [7],
    [[7]],
    [['']],
    [[['hr']]],
    [{ hr: true }],
    ['[hr, kim'],
  ])('%j is refused, never taken for everyone', (readers) => {
    expect(() => ownReaders({ readers })).toThrow(
      expect.objectContaining({ code: 'READERS_UNREADABLE' }),
    )
  })

  test.each([
    undefined,
    { principals: [] },
    { tenant: 't' },
    { tenant: 't', principals: 'hr' },
    { tenant: 't', principals: [null] },
    { tenant: 't', operator: 'false' },
    { tenant: 't', operator: true, principals: ['hr'] },
  ])('the caller %j is refused', (reader) => {
    expect(() => checkReader(reader)).toThrow(expect.objectContaining({ code: 'READER_INVALID' }))
  })
})

test.each([
  ['인사/**', '인사/a/.b.md', '인사팀/a.md'],
  ['인사/**'.normalize('NFD'), '인사/a.md', 'x/인사/a.md'],
  ['인사', 'x/인사/a.md', '인사.md'],
  ['/인사/', '인사/a.md', 'x/인사/a.md'],
  ['.\\HR\\*', 'hr/x/a.md', 'a.md'],
  ['*.pdf', 'x/A.PDF', 'a.pdfx'],
  ['hr/**.md', 'hr/x/a.md', 'hr/a.txt'],
  ['*.{hwp,pdf}', 'a.hwp', 'a.md'],
  ['[대외비]*', '[대외비] 급여.md', '비품.md'],
  ['[2026] *', '[2026] plan.md', 'plan.md'],
  ['v[0-9].md', 'v3.md', 'vx.md'],
  ['v[!0-9].md', 'vx.md', 'v3.md'],
  ['*(대외비)*', '급여(대외비).md', '휴가.md'],
  ['규정 (1).md', '규정 (1).md', '규정 1.md'],
  ['R&D+QA|$!/**', 'R&D+QA|$!/a.md', 'R&DQA/a.md'],
  ['a{b[c(', 'a{b[c(/x.md', 'ab.md'],
])('the pattern %s covers %s and not %s', (pattern, covered, other) => {
  expect([covered, other].map(compileGlob(pattern))).toEqual([true, false])
})
