import { expect } from 'vitest'
import { as, createSite } from '../../support/site.js'

export const PAY = `# 임원 보수

대표이사의 기본 연봉은 3억 2천만 원이고, 부사장은 2억 4천만 원이다.

성과급은 영업이익이 목표를 넘은 해에만 주며, 기본 연봉의 절반을 넘지 못한다.
`
export const EDITED_PAY = PAY.replace('3억 2천만', '3억 5천만')
export const NOTICE =
  '# 주차 안내\n\n방문객은 지하 2층에 세우고, 안내 데스크에서 주차권을 받는다.\n'
export const HR_RULE = { '인사/**': ['hr'] }

export const withReaders = (readers: string, text: string) =>
  `---\nreaders: ${readers}\n---\n${text}`

export const heldIn = ({ failures }) =>
  failures
    .map(({ document, code }) => (code === 'WIDENING_HELD' ? document : `${document}: ${code}`))
    .sort()

/** A site without an embedder, whose connector's settings a test can edit. */
export async function guardedSite(files, connector = {}) {
  const site = await createSite(files, { embedding: 'none' })
  let view = await site.open({ connectors: { rules: { path: site.root, ...connector } } })
  return {
    ...site,
    async configure(settings, others = {}) {
      view = await site.open({ connectors: { ...others, rules: { path: site.root, ...settings } } })
    },
    sync: (options = {}) => view.jeongbon.sync(options),

    /** Syncs and returns what is held, having checked that a dry run foresaw the same. */
    async held(options = {}) {
      const foreseen = await view.jeongbon.sync({ ...options, dryRun: true })
      const report = await view.jeongbon.sync(options)
      const sorted = ({ failures }) => failures.map((one) => JSON.stringify(one)).sort()
      expect(sorted(foreseen)).toEqual(sorted(report))
      expect(foreseen.documents).toEqual(report.documents)
      return heldIn(report)
    },

    /** The documents that someone may read. */
    async readBy(principal: string, options = {}) {
      const documents = new Set()
      for await (const { document } of site.jeongbon.chunks({
        reader: as(principal),
        ...options,
      })) {
        documents.add(document)
      }
      return [...documents].sort()
    },
  }
}
