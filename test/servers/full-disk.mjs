// Runs with the built package inside a small file system of its own, and prints what each round saw.
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openJeongbon } from '../../dist/index.js'

const { disk, root, settings, spaceKib } = JSON.parse(process.argv[2])
const reader = { tenant: 'default', operator: true }

function writeEdition(edition) {
  mkdirSync(root, { recursive: true })
  for (let page = 0; page < 12; page++) {
    const section = (n) => `## Part\n\nRule ${n} of page ${page} is in edition ${edition}.\n\n`
    writeFileSync(join(root, `${page}.md`), [0, 1, 2].map(section).join(''))
  }
}

async function using(work) {
  const jeongbon = await openJeongbon({ data: join(disk, 'data'), config: settings })
  return work(jeongbon).finally(() => jeongbon.close())
}

/** For each page, the edition of each of its passages that a search finds. */
async function editions(jeongbon) {
  const pages = {}
  for (const { document, text } of (await jeongbon.search('rule', { reader, limit: 100 })).hits) {
    pages[document] = [...(pages[document] ?? []), Number(text.match(/edition (\d+)/)[1])]
  }
  return Object.values(pages)
}

const sync = (jeongbon) => jeongbon.sync({ path: root })
const codesOf = (attempt) =>
  attempt.then(
    ({ failures }) => failures.map(({ code }) => code),
    (error) => [error.code ?? error.message],
  )

writeEdition(0)
await using(sync)
const rounds = []
for (const [old, kib] of spaceKib.entries()) {
  writeEdition(old + 1)
  const { bavail, bsize } = statfsSync(disk)
  writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - kib * 1024, 1))
  const codes = await codesOf(using(sync))
  rmSync(join(disk, 'ballast'))
  const round = await using(async (jeongbon) => ({
    codes,
    afterFault: await editions(jeongbon),
    failures: (await sync(jeongbon)).failures,
    afterSync: await editions(jeongbon),
    problems: (await jeongbon.maintenance.check()).problems,
  }))
  rounds.push(round)
}
console.log(JSON.stringify(rounds))
