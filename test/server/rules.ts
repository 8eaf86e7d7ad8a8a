import type { Settings } from '../../src/config/schema.js'
import { serveSite } from '../support/server.js'
import { createSite } from '../support/site.js'

export const leave = (days: number) => `---
department: 인사팀
---
# 취업규칙

## 제7조(연차휴가)

연차휴가는 1년에 ${days}일이다.

## 제8조(병가)

병가는 1년에 60일까지 쓸 수 있다.
`

export const pay = (readers = '[hr]') => `---
readers: ${readers}
department: 보상팀
---
# 임원보수규정

## 제3조(성과급)

임원 성과급은 연봉의 73퍼센트이다.
`

export const LEAVE = '연차휴가는 1년에 며칠인가요?'
export const PAY = '임원 성과급은 연봉의 몇 퍼센트인가요?'

/** Two documents, one of which only `hr` may read. */
export async function syncRules(settings: Settings = {}) {
  const site = await createSite({ '취업규칙.md': leave(15), '인사/보수.md': pay() }, settings)
  await site.sync()
  return site
}

export async function serveRules(settings: Settings = {}, options = {}) {
  const site = await syncRules(settings)
  return { site, ...(await serveSite(site, options)) }
}
