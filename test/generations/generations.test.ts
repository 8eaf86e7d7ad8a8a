import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { RECHECK_DELAY_MS } from '../../src/sync/queue/leases.js'
import {
  count,
  entriesOf,
  leave,
  problemsOf,
  servingGeneration,
  syncedSite,
} from '../admin/fixtures.js'
import { startEmbeddingServer } from '../support/embedding-server.js'
import { as, OPERATOR } from '../support/site.js'

const LONG = Array.from(
  { length: 8 },
  (_, n) => `Rule ${n} says that visitors sign the book.`,
).join(' ')

/** The site as a process sees it whose configuration names another embedder. */
async function withNewEmbedder(site, dimensions = 64) {
  const embedder = await startEmbeddingServer({ dimensions })
  onTestFinished(() => embedder.close())
  const view = await site.open({
    embedding: { model: 'newer', url: embedder.url, batchSize: 1, concurrency: 1 },
  })
  return { ...view, embedder, generations: view.jeongbon.generations }
}

const states = async ({ jeongbon }) => (await jeongbon.generations.list()).map(({ state }) => state)

describe('a generation', () => {
  test('a new chunker', async () => {
    const site = await syncedSite({ '휴가.md': leave(15), 'visitors.md': LONG })
    const view = await site.open({ chunking: { size: 60, overlap: 0 } })
    await expect(view.sync()).rejects.toMatchObject({
      code: 'GENERATION_CHANGED',
      hint: expect.stringContaining('jeongbon generations build'),
    })
    const before = await site.chunks()

    const { generation, embedded } = await view.jeongbon.generations.build()
    expect(generation).toMatchObject({ state: 'ready', documents: { covered: 2, total: 2 } })
    expect(site.embedder.texts).toHaveLength(embedded)
    expect(site.embedder.texts.filter((text) => !LONG.includes(text))).toEqual([])
    expect(await site.chunks()).toEqual(before)

    const { replaced } = await view.jeongbon.generations.switch()
    const after = await site.chunks()
    expect(after).toHaveLength(before.length - 1 + embedded)
    expect(after.filter(({ chunkId }) => before.some((old) => old.chunkId === chunkId))).toEqual([])
    expect(await view.jeongbon.generations.retire(replaced)).toMatchObject({
      passages: 4,
      vectors: 1,
    })
    expect(await problemsOf(view)).toEqual({})
  })

  test('a new embedder', async () => {
    const site = await syncedSite()
    const evidence = [{ document: 'travel.md', quote: 'Meals are paid.' }]
    await site.jeongbon.qa.add({ question: 'Are meals paid?', answer: 'Meals are paid.', evidence })
    const next = await withNewEmbedder(site)
    const vectors = await count(site, 'vectors')
    const found = []
    const search = async () => {
      const { hits, degraded } = await site.jeongbon.search('hotels cost', {
        reader: OPERATOR,
        mode: 'vector',
      })
      found.push([hits[0].document, ...degraded].join())
    }
    for (const point of [
      'generation:installed',
      'outbox:vectors-stored',
      'outbox:indexed',
      'generation:switched',
    ]) {
      site.world.at[point] = search
    }

    expect((await next.generations.build()).embedded).toBe(vectors)
    expect(next.embedder.texts).toContain('Are meals paid?')
    expect(next.embedder.texts.join()).not.toContain('hotels cost')
    site.embedder.texts.length = 0
    expect((await next.generations.switch()).serving).toMatchObject({
      model: 'newer',
      dimensions: 64,
    })
    expect(found).toEqual(Array(4).fill('travel.md'))
    expect(next.embedder.texts.join()).toContain('hotels cost')
    expect(site.embedder.texts).toEqual([])
    expect(await next.documents('salaries', { reader: as('kim') })).not.toContain('pay.md')
    expect(await next.generations.switch()).toMatchObject({ replaced: null })
    expect(await problemsOf(next)).toEqual({})
  })

  test('for a new dictionary embeds nothing', async () => {
    const site = await syncedSite()
    const view = await site.open({ dictionary: { terms: ['경조휴가'] } })
    expect(await view.jeongbon.generations.build()).toMatchObject({
      embedded: 0,
      generation: { state: 'ready' },
    })
    const { replaced } = await view.jeongbon.generations.switch()
    expect(await view.jeongbon.generations.retire(replaced)).toMatchObject({
      passages: 0,
      vectors: 0,
    })
    expect(await view.documents('경조휴가', { mode: 'keyword' })).toContain('휴가.md')
    expect(await problemsOf(view)).toEqual({})
  })

  test('is built on from where it stopped, and is refused until it is complete', async () => {
    const site = await syncedSite()
    const next = await withNewEmbedder(site)
    next.embedder.failWhen = (texts) => (texts.join().includes('Salaries') ? 400 : undefined)
    const stop = new AbortController()
    site.world.at['outbox:vectors-stored'] = () => stop.abort()
    await expect(next.generations.build({ signal: stop.signal })).rejects.toThrow()
    expect(next.embedder.texts).toHaveLength(1)
    expect(await next.generations.build()).toMatchObject({ failures: [{ document: 'pay.md' }] })
    await expect(next.generations.switch()).rejects.toMatchObject({
      code: 'GENERATION_INCOMPLETE',
      message: expect.stringContaining('2 of 3'),
    })
    expect(await states(next)).toEqual(['serving', 'incomplete'])

    next.embedder.failWhen = undefined
    expect((await next.generations.build()).generation.state).toBe('ready')
    expect(next.embedder.texts).toEqual([...new Set(next.embedder.texts)])
  })

  test('whose index is lost is refused, unless forced', async () => {
    const site = await syncedSite()
    const next = await withNewEmbedder(site)
    const { generation } = await next.generations.build()
    await (await next.workspace.index('default', generation.id, 64)).drop()
    await expect(next.generations.switch()).rejects.toMatchObject({ code: 'GENERATION_INCOMPLETE' })
    expect((await next.generations.switch({ force: true })).serving.id).toBe(generation.id)
  })

  test('that compares worse is refused, unless forced', async () => {
    const site = await syncedSite()
    const next = await withNewEmbedder(site, 1)
    await next.generations.build()
    const lines = Object.entries({
      'hotels cost': 'travel.md',
      'salaries are paid': 'pay.md',
      연차휴가: '휴가.md',
    }).map(([text, document]) => JSON.stringify({ text, relevant: [document] }))
    const questions = join(site.folder, 'questions.jsonl')
    writeFileSync(questions, lines.join('\n'))
    expect(await next.generations.compare(questions, { mode: 'keyword' })).toMatchObject({
      verdict: 'similar',
    })
    expect(await next.generations.compare(questions, { mode: 'vector' })).toMatchObject({
      verdict: 'worse',
      serving: { ndcg10: { mean: 1 }, cost: { texts: 6, vectorBytes: 6 * 256 * 4 } },
      candidate: { cost: { texts: 6, vectorBytes: 6 * 4 } },
    })
    await expect(next.generations.switch()).rejects.toMatchObject({ code: 'GENERATION_WORSE' })
    expect((await next.generations.switch({ force: true })).serving.model).toBe('newer')

    next.embedder.failWhen = () => 400
    await expect(next.generations.compare(questions)).rejects.toMatchObject({
      code: expect.stringMatching(/^EMBED/),
    })
  })

  test('follows edits and revocations, so a rollback serves what is current', async () => {
    const site = await syncedSite()
    const next = await withNewEmbedder(site)
    await next.generations.build()
    await next.generations.switch()
    site.write({ '휴가.md': leave(20, '---\nreaders: [hr]\n---\n') })
    site.remove('travel.md')
    await next.sync()

    expect((await next.generations.rollback()).serving.model).toBe('bigrams')
    expect((await site.texts('연차휴가', { reader: as('hr') })).join()).toContain('20일')
    expect(await site.texts('연차휴가 hotels', { reader: as('kim') })).toEqual([])
    expect(await states(site)).toEqual(['serving', 'ready'])
    expect(await problemsOf(site)).toEqual({})
  })

  test('can be rolled back to after an announced revision has come into force', async () => {
    const site = await syncedSite({ '휴가.md': leave(15, '---\nfrom: 2026-01-01\n---\n') })
    const connectors = { rules: { path: site.root, effective: 'from' } }
    const view = await site.open({ connectors, chunking: { size: 300 } })
    await view.jeongbon.generations.build()
    await view.jeongbon.generations.switch()
    site.write({ '휴가.md': leave(20, '---\nfrom: 2026-12-01\n---\n') })
    await view.sync()
    site.world.now = Date.parse('2026-12-15')
    await view.search('연차휴가')
    await view.jeongbon.generations.rollback()
    expect((await view.texts('연차휴가')).join()).toContain('20일')
  })

  test('activates an edit that only it could embed, once it serves', async () => {
    const site = await syncedSite()
    const next = await withNewEmbedder(site)
    await next.generations.build()
    site.embedder.failWhen = () => 400
    site.write({ '휴가.md': leave(20) })
    expect((await next.sync()).failures).toHaveLength(1)
    await next.generations.switch()
    expect((await next.texts('연차휴가')).join()).toContain('20일')
  })

  test('is retired with its index and vectors, even if that is cut short', async () => {
    const site = await syncedSite()
    const old = await servingGeneration(site)
    const next = await withNewEmbedder(site)
    const { embedded } = await next.generations.build()
    await expect(next.generations.retire(old.id)).rejects.toMatchObject({
      code: 'GENERATION_SERVING',
    })
    await next.generations.switch()
    site.failAt('generation:retired')
    await expect(next.generations.retire(old.id)).rejects.toThrow('cut short')

    expect(await problemsOf(next)).toMatchObject({ RETIREMENT_UNFINISHED: 1 })
    expect(await problemsOf(next, { repair: true })).toEqual({})
    expect(await entriesOf(await old.index())).toEqual([])
    expect(await count(next, 'vectors')).toBe(embedded)
    await expect(next.generations.rollback()).rejects.toMatchObject({
      code: 'GENERATION_NOT_FOUND',
    })
  })

  test('that is retired while it is being built leaves nothing behind', async () => {
    const site = await syncedSite()
    const vectors = await count(site, 'vectors')
    const next = await withNewEmbedder(site)
    site.world.at['outbox:vectors-stored'] = async () =>
      site.jeongbon.generations.retire((await next.generations.list())[1].id)
    await expect(next.generations.build()).rejects.toMatchObject({ code: 'GENERATION_NOT_FOUND' })
    site.world.now += 2 * RECHECK_DELAY_MS
    await site.jeongbon.maintenance.gc()
    expect(await count(site, 'vectors')).toBe(vectors)
    expect(await problemsOf(site)).toEqual({})
  })
})
