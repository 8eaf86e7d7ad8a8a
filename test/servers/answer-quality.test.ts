// With the real default embedder, which is downloaded on first use.
import { expect, test } from 'vitest'
import { DEFAULT_EMBEDDING } from '../../src/models/settings.js'
import { packageFile } from '../../src/support/package-file.js'
import { createSite, OPERATOR } from '../support/site.js'

async function synced(path) {
  const { jeongbon } = await createSite({}, { embedding: DEFAULT_EMBEDDING })
  await jeongbon.sync({ path: packageFile(path) })
  return jeongbon
}

// The reader was trained on this office, so these floors catch a regression and prove no more.
test("holds its figures on an office's everyday questions", async () => {
  const jeongbon = await synced('data/offices/factory/docs')
  const questions = packageFile('data/offices/factory/questions.jsonl')
  const report = await jeongbon.answers.evaluate(questions, { reader: OPERATOR })
  expect(report.right.mean).toBeGreaterThan(0.75)
  expect(report.wrong.mean).toBeLessThan(0.15)
  expect(report.silent.mean).toBeGreaterThan(0.62)
  expect(report.helped.mean).toBeGreaterThan(0.85)
  for (const [kind, { right }] of Object.entries(report.byKind)) {
    if (right.of > 0) expect.soft(right.mean, kind).toBeGreaterThanOrEqual(0.5)
  }
})

test('answers on the example company, which it was not trained on', async () => {
  const jeongbon = await synced('examples/company')
  const ask = async (text, ...earlier) => {
    const history = earlier.map((question) => ({ question }))
    const { answered, answer } = await jeongbon.ask(text, { reader: OPERATOR, history })
    return answered ? answer : 'No answer'
  }
  expect.soft(await ask('연차휴가는 며칠인가요?')).toMatch(/^15일/)
  expect.soft(await ask('육아휴직 기간은 얼마인가요?')).toBe('No answer')
  expect.soft(await ask('직장 내 괴롭힘은 어디에 신고하나요?')).toMatch(/^Report bullying/)
  expect.soft(await ask('How many sick days do I get?')).toMatch(/^한 해 30일까지/)
  expect.soft(await ask('그럼 반차는요?', '연차휴가는 며칠인가요?')).toContain('반일 단위')
  expect
    .soft(await ask('그럼 부산은요?', '서울 출장 숙박비 한도는 얼마인가요?'))
    .toMatch(/^100,000원/)
  expect
    .soft(await ask('정년은 몇 살인가요?', '서울 출장 숙박비 한도는 얼마인가요?'))
    .toMatch(/^만 60세/)
})
