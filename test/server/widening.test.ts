import { expect, test } from 'vitest'
import { runCli } from '../support/cli.js'
import { docx } from '../support/office-files.js'
import { serveSite } from '../support/server.js'
import { writeFiles } from '../support/site.js'
import { guardedSite, HR_RULE, heldIn, NOTICE, PAY } from '../sync/widening/site.js'

const MINUTES = '이사회는 내년에 부산 공장을 닫기로 했다.'

async function syncedSite() {
  const files = { '인사/보수.md': PAY, '인사/회의록.md': MINUTES, '주차.md': NOTICE }
  const site = await guardedSite(files, { readers: HR_RULE })
  await site.sync()
  return site
}

test('the API holds uploads and syncs, and takes `allowWidening` for both', async () => {
  const site = await syncedSite()
  const admin = await (await serveSite(site)).signIn({ admin: true })
  const form = new FormData()
  form.set('file', new File([docx(PAY.split('\n\n'))], '업무보고 (1).docx'))
  const held = { status: 422, json: { code: 'WIDENING_HELD' } }
  expect(await admin.post('/v1/documents', form)).toMatchObject(held)
  expect(await admin.call('PUT', '/v1/documents', { id: 'a', text: MINUTES })).toMatchObject(held)

  site.move('인사', '피플팀')
  expect(heldIn((await admin.post('/v1/sync')).json)).toHaveLength(2)
  expect(await site.readBy('dev')).toEqual(['주차.md'])
  const confirmed = await admin.post('/v1/sync', { allowWidening: ['피플팀/회의록.md'] })
  expect(heldIn(confirmed.json)).toEqual(['피플팀/보수.md'])
  form.set('allowWidening', 'true')
  expect((await admin.post('/v1/documents', form)).status).toBe(200)
  expect(await site.readBy('dev')).toEqual(['업무보고 (1).docx', '주차.md', '피플팀/회의록.md'])
})

test('the command line exits 1 until all is confirmed, with the source before or after the flag', async () => {
  const site = await syncedSite()
  writeFiles(site.folder, { 'jeongbon.yaml': 'embedding: none\nreranker: none\n' })
  const sync = (...args: string[]) => runCli(site.folder, ['--data', site.data, 'sync', ...args])
  site.move('인사', '피플팀')
  const named = await sync('rules', '--allow-widening', '피플팀/회의록.md')
  expect(named.status).toBe(1)
  expect(named.stdout).toMatch(/1 failed.*Failed: 피플팀\/보수.md/s)
  expect((await sync('--allow-widening', 'rules')).status).toBe(0)
  expect(await site.readBy('dev')).toHaveLength(3)
})
