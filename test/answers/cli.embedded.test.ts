import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../support/cli.js'
import { scratchFolder, writeFiles } from '../support/site.js'
import { AMENDED, calibrationPairs, jsonl, LEAVE, RULES, SICK } from './fixtures.js'

test('verified answers, from import to review, on the default embedder', async () => {
  const folder = scratchFolder()
  const run = (...args) => runCli(folder, args)
  const json = async (...args) => (await run(...args, '--json')).json()
  const questions = [LEAVE.q, '연차 휴가 며칠이에요?', '계약직 연차휴가는 며칠인가요?', LEAVE.q]
  writeFiles(folder, {
    'jeongbon.yaml': 'reranker: none',
    'rules/rules.md': RULES,
    'faq.jsonl': jsonl(LEAVE, { ...SICK, a: '유급 병가는 60일입니다.' }),
    'asked.jsonl': jsonl(...questions.map((text, _id) => ({ _id, text, relevant: ['rules.md'] }))),
    'pairs.tsv': calibrationPairs(),
  })
  await run('sync', 'rules')
  const imported = await run('qa', 'import', 'faq.jsonl')
  expect(imported.status).toBe(1)
  expect(imported.stdout).toMatch(/Imported 1 answer, rejected 1.\nLine 2: .*60일/)
  const answers = (await run('ask', '--batch', 'asked.jsonl')).lines()
  expect(answers.map(({ path }) => path)).toEqual([
    'gate_instant',
    'gate_instant',
    'gate_hint',
    'cache_exact',
  ])
  const { id } = answers[2]
  expect(await json('answers', 'feedback', id, '--unhelpful')).toEqual({ id, helpful: false })
  expect((await run('answers', 'unanswered')).stdout).toContain('계약직')
  expect((await run('eval', 'asked.jsonl', '--answers')).stdout).toMatch(
    /gate_instant +3 +3 of 3 +0/,
  )

  writeFiles(folder, { 'rules/rules.md': AMENDED })
  expect((await run('sync')).stdout).toContain('Switched off 1 verified answer')
  expect((await run('qa', 'list')).stdout).toMatch(/- .*15일.*\n.*\+ .*18일/)
  await run('qa', 'edit', answers[0].verifiedId, '--answer', '연차휴가는 18일입니다.')
  expect(await json('qa', 'export', 'out.jsonl')).toEqual({ exported: 1 })
  expect(JSON.parse(readFileSync(join(folder, 'out.jsonl'), 'utf8')).a).toContain('18일')

  const { top, bottom } = await json('qa', 'calibrate', 'pairs.tsv')
  expect((await json('answers', 'statistics')).thresholds).toEqual({ top, bottom, version: 1 })
})
