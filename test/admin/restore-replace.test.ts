import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { as } from '../support/site.js'
import { DAY_MS, dump, FILES, leave, problemsOf, syncedSite } from './fixtures.js'

const HR = '---\nreaders: [hr]\n---\n'

async function backedUp(settings = {}) {
  const site = await syncedSite(
    { ...FILES, 'lunch.md': '# Lunch\n\nThe canteen opens at noon.\n' },
    settings,
  )
  let count = 0
  const backUp = async () => {
    const file = join(site.folder, `backup-${count++}`)
    await site.jeongbon.maintenance.backup(file)
    return () => site.jeongbon.maintenance.restore(file, { replace: true })
  }
  const served = async (...principals: string[]) => {
    const names = new Set<string>()
    for await (const chunk of site.jeongbon.chunks({ reader: as(...principals) }))
      names.add(chunk.document)
    return [...names].sort()
  }
  return { ...site, backUp, served, restore: await backUp() }
}

describe('restore --replace', () => {
  test('keeps narrowings, deletions, purges, holds, revocations and retirements', async () => {
    const site = await backedUp()
    const { documents, keys, qa } = site.jeongbon
    const { id, key } = await keys.create({ principals: ['hr'] })
    const answer = '연차휴가는 15일로 한다.'
    await qa.add({
      question: '연차는 며칠?',
      answer,
      evidence: [{ document: '휴가.md', quote: answer }],
    })
    const restore = await site.backUp()

    await qa.retire((await qa.list()).answers[0].id)
    site.remove('travel.md')
    site.remove('lunch.md')
    await site.edit({ '휴가.md': leave(20, HR) })
    await documents.purge('travel.md')
    await documents.hold('pay.md', 'audit')
    await keys.revoke(id)
    expect(await restore()).toMatchObject({
      kept: { narrowed: 1, deleted: 1, purged: 1, held: 1, revokedKeys: 1, retiredAnswers: 1 },
      embedded: 0,
      failures: [],
    })

    expect(await site.served('kim')).toEqual([])
    expect(await site.texts('연차휴가', { reader: as('hr'), limit: 1 })).toEqual([
      expect.stringContaining('15일'),
    ])
    expect(await site.served('hr')).toEqual(['pay.md', '휴가.md'])
    expect(JSON.stringify(await dump(site))).not.toMatch(/Hotels|travel/)
    expect(await keys.verify(key)).toBeUndefined()
    await expect(documents.purge('pay.md')).rejects.toMatchObject({ code: 'LEGAL_HOLD' })
    expect(await problemsOf(site)).toEqual({})
    await site.sync()
    expect(await site.texts('연차휴가', { reader: as('hr'), limit: 1 })).toEqual([
      expect.stringContaining('20일'),
    ])
  })

  test('follows a move, and does not take it for a deletion', async () => {
    const site = await backedUp()
    site.remove('휴가.md')
    await site.edit({ 'leave.md': leave(15, HR) })
    await site.restore()
    expect(await site.served('hr')).toContain('휴가.md')
    expect(await site.served('kim')).toEqual(['lunch.md', 'travel.md'])
  })

  test('keeps a deletion that gc has forgotten, or whose name another document took', async () => {
    const site = await backedUp({ retention: { deletedDays: 1 } })
    site.remove('travel.md')
    site.remove('lunch.md')
    await site.sync()
    await site.edit({ 'lunch.md': '# Parking\n\nCars stand on the roof.\n' })
    site.world.now += 2 * DAY_MS
    expect(await site.jeongbon.maintenance.gc()).toMatchObject({ documents: 1 })
    await site.restore()
    expect(await site.served('kim')).toEqual(['휴가.md'])
  })

  test('remembers through an older backup, and spares what was added again after a purge', async () => {
    const site = await backedUp()
    const { documents } = site.jeongbon
    for (const id of ['erased', 'deleted', 'again'])
      await documents.put({ id, content: `Note ${id}` })
    await documents.purge('again')
    await documents.put({ id: 'again', content: 'A clean note' })
    const restoreLater = await site.backUp()
    await documents.purge('erased')
    await documents.delete('deleted')
    await site.restore()
    await restoreLater()
    expect(await site.served('kim')).toEqual(['again', 'lunch.md', 'travel.md', '휴가.md'])
  })
})
