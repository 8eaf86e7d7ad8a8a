import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openJeongbon } from '../../src/index.js'
import { as, scratchFolder, writeFiles } from './site.js'

const config = { embedding: 'none', reranker: 'none' } as const

test.skipIf(process.platform === 'win32')(
  'only their owner can read the files of a data folder that others may enter',
  async () => {
    const folder = scratchFolder()
    const data = join(folder, 'data')
    mkdirSync(data, { mode: 0o755 })
    writeFiles(folder, { 'rules/a.md': '연차휴가는 15일이다.', 'data/notes.txt': 'not ours' })
    chmodSync(join(data, 'notes.txt'), 0o644)
    const exposed = () =>
      readdirSync(data).filter((name) => statSync(join(data, name)).mode & 0o077)

    const first = await openJeongbon({ data, config })
    await first.sync({ path: join(folder, 'rules') })
    await first.ask('연차휴가는 며칠인가요?', { reader: as() })
    await first.maintenance.backup(join(data, 'backup'))
    expect(readdirSync(data).filter((name) => name.endsWith('.sqlite-wal'))).toHaveLength(3)
    expect(exposed()).toEqual(['notes.txt'])

    for (const name of readdirSync(data)) if (name !== 'backup') chmodSync(join(data, name), 0o644)
    const second = await openJeongbon({ data, config })
    expect(exposed()).toEqual(['notes.txt'])
    await Promise.all([first.close(), second.close()])
  },
)
