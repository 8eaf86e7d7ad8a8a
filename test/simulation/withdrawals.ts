// Slips whose outcome depends on which syncs saw what, so that the model of racing syncs cannot
// judge them. Each is played on a folder of its own, one settled step after another.
import { purge } from '../../src/admin/erase/purge.js'
import type { Listing } from '../../src/connectors/types.js'
import { Jeongbon } from '../../src/library/jeongbon.js'
import { Violation } from './model.js'
import { bytesOf, wordsIn } from './source.js'
import { DAY_MS, type World } from './world.js'

const YEAR_MS = 365 * DAY_MS
const [OLD, NEW, KEPT, ALSO_KEPT, OTHER] = ['w9001', 'w9002', 'w9003', 'w9004', 'w9005']

export const FOLDER = { name: 'slips', settings: { path: '/slips', effective: 'from' } }

/** Syncs the listing to the end, mostly after a sync that is killed on the way. */
type Settle = (listing: Listing) => Promise<void>

export async function playWithdrawal(world: World, settle: Settle) {
  const { tenant, random } = world
  const workspace = await world.open()
  const jeongbon = new Jeongbon(workspace)
  const reader = { tenant, operator: true } as const

  const sync = (files: Record<string, { words: string[]; day?: string }>) => {
    const entries = Object.entries(files).map(([path, { words, day = null }]) => ({
      id: path,
      path,
      fileName: path,
      fields: {},
      read: async () => bytesOf({ words, readers: null, day }),
    }))
    return settle({ entries, failures: [], complete: true, unsupported: {} })
  }
  const expectServed = async (words: string[], asOf?: string) => {
    const served = []
    for await (const { text } of jeongbon.chunks({ reader, connector: FOLDER.name, asOf })) {
      served.push(...wordsIn(text))
    }
    if (String(served.sort()) === String(words.toSorted())) return
    throw new Violation('Current', `[${served}] is served for ${asOf ?? 'today'}, not [${words}]`)
  }
  const first = [OLD, KEPT, ALSO_KEPT]
  const second = [NEW, KEPT, ALSO_KEPT]
  const announced = { words: second, day: world.dayIn(30) }

  const slips = {
    async 'rename before the day'() {
      await sync({ 'x.md': announced })
      await sync({ 'y.md': announced })
      await expectServed(first)
      await expectServed(second, announced.day)
    },
    async 'reused name'() {
      const then = world.today
      await world.advance(2 * DAY_MS)
      await sync({})
      await sync({ 'x.md': { words: [OTHER] } })
      await expectServed([], then)
      await expectServed([OTHER])
    },
    async 'purge after a rename with an edit'() {
      await sync({ 'y.md': { words: second } })
      await sync({})
      const { documents } = await purge(workspace, tenant, [{ tenant, id: 'y.md' }], undefined)
      if (documents.length !== 2) throw new Violation('Current', `only ${documents} is purged`)
    },
    async 'clock jump'() {
      await sync({ 'x.md': announced })
      await world.advance(YEAR_MS)
      await sync({ 'x.md': announced, 'z.md': { words: [OTHER] } })
      await expectServed([...second, OTHER])
      world.now -= YEAR_MS
      await expectServed([...first, OTHER])
      await expectServed([...first, OTHER], world.today)
    },
  }
  const [name, play] = random.pick(Object.entries(slips))
  world.note(name)
  await sync({ 'x.md': { words: first } })
  await play()
}
