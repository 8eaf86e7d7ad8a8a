import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openJeongbon } from '../../src/index.js'
import { packageFile } from '../../src/support/package-file.js'
import { createSite } from '../support/site.js'
import { exportedNames, publicDeclarations } from './declarations.js'

const manual = readFileSync(packageFile('docs/library.md'), 'utf8')
const undocumented = (names: string[]) => names.filter((name) => !manual.includes(`\`${name}\``))

test('the manual names every export and every call', async () => {
  const { jeongbon } = await createSite()
  const calls = Object.entries(jeongbon).flatMap(([name, member]) => [name, ...Object.keys(member)])
  expect(calls).toEqual(expect.arrayContaining(['search', 'qa', 'bake']))
  expect(exportedNames()).toEqual(expect.arrayContaining(['openJeongbon', 'Hit']))
  expect(undocumented([...calls, ...exportedNames()])).toEqual([])
})

test('no internal type can be reached from the exports', () => {
  const names = [...publicDeclarations().keys()]
  expect(names).toContain('admin/documents/tombstone.d.ts#StoreState')
  const internal =
    /#(?:Workspace|OpenGeneration|ReadContext|Database|Config|Context|Activity|\w+Row)$/
  expect(names.filter((name) => internal.test(name))).toEqual([])
  expect(names.filter((name) => !name.includes('.d.ts#'))).toEqual(['zod#z'])
})

test('a call without types is told what it lacks, and acts on nothing', async () => {
  const site = await createSite({ 'a.md': '연차는 15일이다.' })
  await site.sync()
  const { sync, search, evaluate, documents, keys } = site.jeongbon
  const { id, key } = await keys.create()
  const misplaced = [
    () => openJeongbon(site.data),
    () => sync(site.root),
    () => documents.purge('a.md', 'acme'),
    () => documents.history({ document: 'a.md' }),
    () => keys.revoke(id, 'acme'),
  ]
  for (const call of misplaced)
    await expect(call()).rejects.toMatchObject({ code: 'OPTION_INVALID' })
  for (const call of [search, evaluate]) await expect(call('연차')).rejects.toThrow(/reader/)
  expect(await site.documents('연차')).toEqual(['a.md'])
  expect(await keys.verify(key)).toMatchObject({ id })
  expect(await keys.verify(undefined)).toBeUndefined()
})
