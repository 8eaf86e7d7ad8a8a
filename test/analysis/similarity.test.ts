import { expect, test } from 'vitest'
import { containment, resemblance, shinglesOf } from '../../src/analysis/similarity.js'

const PAY =
  '임원의 기본 연봉은 이사회가 정하며, 성과급은 기본 연봉의 50퍼센트를 넘지 못한다. 퇴직금은 따로 정한다.'
const alike = (left: string, right: string) => resemblance(shinglesOf(left), shinglesOf(right))

test('spacing, case, markup and Unicode form make no difference', () => {
  expect(alike(PAY, `**${PAY.replaceAll(' ', '').normalize('NFD')}**`)).toBe(1)
  expect(alike('Pay is set by the board.', '# PAY is set\nby the Board')).toBe(1)
})

test('a small edit keeps most shingles, and another subject shares none', () => {
  expect(alike(PAY, PAY.replace('50', '70'))).toBeGreaterThan(0.8)
  expect(alike(PAY, '연차 휴가는 입사일을 기준으로 해마다 15일을 준다.')).toBe(0)
})

test('an excerpt is contained in its source without resembling it', () => {
  const excerpt = PAY.slice(0, 20)
  expect(containment(shinglesOf(excerpt), shinglesOf(PAY))).toBe(1)
  expect(alike(excerpt, PAY)).toBeLessThan(0.4)
})

test('a very short text equals only itself, and an empty one nothing', () => {
  expect([alike('비밀', '비밀'), alike('비밀', '공개'), alike('', ''), alike('--', '--')]).toEqual([
    1, 0, 0, 0,
  ])
})
