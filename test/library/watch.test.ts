import { expect, test } from 'vitest'
import { as, createSite } from '../support/site.js'

test('a running watch does not undo the rules and exclusions of a later sync', async () => {
  const site = await createSite({
    'hr/pay.md': '임원 연봉은 2억이다.',
    'draft.md': '연봉 인상 초안',
  })
  const under = (rules: object) =>
    site.open({ connectors: { rules: { path: site.root, ...rules } } })
  const served = () =>
    expect.poll(async () => (await site.documents('연봉', { reader: as('kim') })).sort(), {
      timeout: 60_000,
    })

  const stop = new AbortController()
  const reports = []
  const watching = (await under({})).jeongbon.watch({
    signal: stop.signal,
    onReport: (report) => reports.push(report),
  })
  await expect.poll(() => reports.length, { timeout: 60_000 }).toBeGreaterThan(0)
  await served().toEqual(['draft.md', 'hr/pay.md'])

  await (await under({ readers: { 'hr/**': ['hr'] }, exclude: ['draft.md'] })).sync()
  await served().toEqual([])
  for (const name of ['a.md', 'b.md']) {
    site.write({ [name]: `연봉 지급일 안내 ${name}` })
    await served().toContain(name)
  }
  await served().toEqual(['a.md', 'b.md'])
  stop.abort()
  await watching
})
