import { createSite, OPERATOR } from '../support/site.js'

export function rules(days: number, front: Record<string, unknown> = {}) {
  const fields = Object.entries(front).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
  return `${fields.length > 0 ? `---\n${fields.join('')}---\n` : ''}# 취업규칙

## 제1조(목적)

이 규칙은 직원의 근로조건과 복무에 관한 사항을 정함을 목적으로 한다.

## 제2조(연차휴가)

직원의 연차휴가는 ${days}일로 한다.

## 제3조(병가)

회사는 업무 외의 질병으로 일할 수 없는 직원에게 병가를 준다.
`
}

/** A site in Seoul whose connector has effective dates, with a clock that the test sets. */
export async function datedSite(files = {}, settings = {}) {
  let nowMs = Date.parse('2025-06-01T12:00+09:00')
  const site = await createSite(
    files,
    { timeZone: 'Asia/Seoul', ...settings },
    { now: () => nowMs },
  )
  const configured = (more = {}, others = {}) =>
    site.open({
      connectors: { rules: { path: site.root, effective: '시행일', ...more } },
      ...others,
    })
  const own = await configured()
  const leave = async (options = {}) =>
    (await own.search('연차휴가', options)).filter(({ clause }) => clause === '제2조')
  return {
    ...site,
    ...own,
    configured,
    leave,
    setClock(time: string) {
      nowMs = Date.parse(`${time.includes('T') ? time : `${time}T12:00`}+09:00`)
    },
    async publish(more) {
      site.write(more)
      return own.sync({ allowWidening: true })
    },
    /** The days of leave that each hit grants. */
    days: async (options = {}) =>
      (await leave(options)).map(({ text }) => Number(/(\d+)일로/.exec(text)?.[1])).sort(),
    ask: (question: string, options = {}) =>
      own.jeongbon.ask(question, { reader: OPERATOR, ...options }),
  }
}
