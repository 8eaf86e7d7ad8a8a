import { expect, test } from 'vitest'
import { as, createSite } from '../support/site.js'

test('new readers or metadata rewrite no passage in the embedded index, but a new title does', async () => {
  const page = (fields: string) => `---\n${fields}\n---\n## 제1조\n\n연차\n\n## 제2조\n\n연차 수당`
  const site = await createSite({ 'a.md': page('title: 규정\nteam: a\nreaders: [hr]') })
  await site.sync()
  let written = 0
  const counting = await site.open(
    {},
    {
      async openIndex(...parameters) {
        const index = await site.workspace.dependencies.openIndex(...parameters)
        const upsert = (passages) => {
          written += passages.length
          return index.upsert(passages)
        }
        return { ...index, upsert }
      },
    },
  )
  const found = (team: string) => site.documents('연차', { reader: as('dev'), filters: { team } })

  site.write({ 'a.md': page('title: 규정\nteam: b\nreaders: [hr, dev]') })
  await counting.sync()
  expect([await found('a'), await found('b')]).toEqual([[], expect.arrayContaining(['a.md'])])
  expect(written).toBe(0)

  site.write({ 'a.md': page('title: 휴가규정\nteam: b\nreaders: [hr, dev]') })
  await counting.sync()
  expect(written).toBe(2)
})
