import { PromptTemplate } from '@langchain/core/prompts'
import { expect, test } from 'vitest'
import { JeongbonRetriever } from '../../examples/langchain-retriever.mjs'
import { as, createSite } from '../support/site.js'
import { leave, PAY, pay } from './rules.js'

test('the example retriever feeds a chain with what its reader may see', async () => {
  const site = await createSite({ '취업규칙.md': leave(15), '보수.md': pay() })
  await site.sync()
  const retriever = new JeongbonRetriever(site.jeongbon, { reader: as('hr'), limit: 1 })
  const chain = retriever
    .pipe(([{ pageContent, metadata }]) => ({ text: pageContent, title: metadata.title }))
    .pipe(PromptTemplate.fromTemplate('{title}: {text}'))
  expect((await chain.invoke(PAY)).value).toMatch(/^임원보수규정: [\s\S]*73퍼센트/)

  site.write({ '보수.md': pay('[board]') })
  await site.sync()
  expect((await chain.invoke(PAY)).value).toMatch(/^취업규칙: /)
})
