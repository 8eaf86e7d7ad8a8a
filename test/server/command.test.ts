import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { runCli, startCli } from '../support/cli.js'
import { clientOf } from '../support/server.js'
import { createSite, writeFiles } from '../support/site.js'
import { PAY, pay } from './rules.js'

test('serve says how to get a key, takes one without a restart, and stops cleanly', async () => {
  const site = await createSite({ '보수.md': pay() })
  await site.sync({ tenant: 'acme' })
  writeFiles(site.folder, { 'jeongbon.yaml': JSON.stringify(site.settings) })
  const flags = ['--json', '--data', site.data]
  const run = (...args: string[]) => runCli(site.folder, [...args, ...flags])
  const server = startCli(site.folder, ['serve', '--port', '0', ...flags])
  onTestFinished(() => void server.kill('SIGKILL'))
  const stderr = text(server.stderr)
  const { url } = JSON.parse((await once(createInterface(server.stdout), 'line'))[0])
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/)

  const { id, key } = (await run('keys', 'create', '--as', 'hr', '--tenant', 'acme')).json()
  const ask = () => clientOf(url, key).post('/v1/ask', { question: PAY })
  expect((await ask()).json.answer).toContain('73')
  expect((await run('keys', 'revoke', id, '--tenant', 'default')).status).toBe(1)
  expect((await run('keys', 'revoke', id)).json().state).toBe('revoked')
  expect((await ask()).status).toBe(401)
  const taken = await run('serve', '--port', new URL(url).port)
  expect([taken.status, taken.json().error.code]).toEqual([2, 'CANNOT_LISTEN'])

  server.kill('SIGTERM')
  expect(await once(server, 'exit')).toEqual([0, null])
  expect(await stderr).toContain('jeongbon keys create --admin')
})
