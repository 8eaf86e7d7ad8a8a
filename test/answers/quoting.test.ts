import { describe, expect, test } from 'vitest'
import { createSite, OPERATOR } from '../support/site.js'

const FILES = {
  'rules.md': `# 복무규정

## 제3조(수습)

신규 직원의 수습기간은 3개월로 한다. 다만, 경력이 5년 이상이면 수습을 면제한다.

## 제4조(징계의 종류)

징계의 종류는 다음과 같다.

[필수] 사업장에 따라 달리 정할 수 있음

1. 견책
2. 감봉
3. 정직

☞ (참고) 감봉은 월 급여의 10분의 1을 넘지 못함

정직은 통상 3개월 이내로 함

## 제5조(배우자 출산휴가)

배우자 출산휴가는 20일로 한다.

## 제6조(식대)

회사는 직원에게 월 16만원의 식대를 지급한다.

## 제7조(통신비)

회사는 직원에게 월 3만원의 통신비를 지급한다.

## 제10조(포상휴가)

공이 큰 직원에게는 10일(단체는 15일)의 포상휴가를 준다. 이 경우 포상 후에 5일 이상 이어 쓴다.

## 제9조(정년)

정년은 만 60세로 한다. 다만, 경비 직종은 만 65세로 한다.

## 제8조(급여일)

급여는 생산직에게는 매월 10일, 사무직에게는 매월 25일에 지급한다.
`,
  'travel.md': `# 출장 숙박비

(단위: 천원)

| 구분 | 서울 | 광역시 | 그 밖의 지역 |
| --- | --- | --- | --- |
| 임원 | 200 | 170 | 140 |
| 팀원급 | 130 | 110 | 90 |

※ 팀원급: 사원, 대리, 과장

※ 광역시: 부산, 대구, 세종
`,
  'approval.md': `# 구매 전결

| 구매 금액 | 전결권자 |
| --- | --- |
| 100만원 이하 | 팀장 |
| 100만원 초과 500만원 이하 | 본부장 |
| 500만원 초과 | 대표이사 |
`,
  'campus.html': `<dl><dt>통근버스는 어디서 타나요?</dt><dd>시청역 3번 출구에서 출발합니다.</dd>
<dt>사물함 열쇠를 잊었습니다.</dt><dd>보안실에서 열어 드립니다.</dd></dl>
<p>근무복은 어디서 빨아요? 지하 린넨실에 맡깁니다.</p>`,
  'faq.txt': `Q. 사원증을 분실했습니다.
A. 총무팀에서 재발급합니다. 수수료는 9,000원입니다.

Q. 주차장은 어디에 있나요?
A. 지하 2층입니다.
`,
  'notice.md': `# 공지

1. 2026년 3월 1일부터 식대를 월 16만원에서 월 21만원으로 인상합니다.
2. 2026년 7월 1일부터 통신비를 월 3만원에서 월 5만원으로 인상합니다.
`,
}

describe.each([
  ['no embedder', { embedding: 'none' }],
  ['another embedder', {}],
])('with %s', (_, settings) => {
  async function office() {
    const clock = { now: Date.UTC(2026, 5, 28, 3) }
    const site = await createSite(FILES, settings, { now: () => clock.now })
    await site.sync()
    const ask = (text, ...earlier) =>
      site.jeongbon.ask(text, {
        reader: OPERATOR,
        history: earlier.map((question) => ({ question })),
      })
    const factsOf = async (...asked) => {
      const { answer, facts } = await ask(...asked)
      return facts.map(({ start, end }) => answer.slice(start, end))
    }
    return { clock, ask, factsOf, say: async (...asked) => (await ask(...asked)).answer }
  }

  test('answers from the structure, and leads with the fact', async () => {
    const { say, factsOf } = await office()
    expect(await say('수습기간은 얼마인가요?')).toBe(
      '3개월 — 신규 직원의 수습기간은 3개월로 한다. 다만, 경력이 5년 이상이면 수습을 면제한다. [1]',
    )
    expect(await say('징계 종류는 뭐가 있나요?')).toBe(
      '징계의 종류는 다음과 같다.\n1. 견책\n2. 감봉\n3. 정직 [1]',
    )
    expect(await say('사원증을 분실했어요')).toMatch(/^총무팀에서 재발급합니다. 수수료는 9,000원/)
    expect(await say('과장 세종 출장 숙박비 얼마예요?')).toBe(
      '110천원 — 팀원급, 광역시\n※ 팀원급: 사원, 대리, 과장\n※ 광역시: 부산, 대구, 세종 [1]',
    )
    expect(await factsOf('임원 전주 출장 숙박비 얼마예요?')).toEqual(['140천원'])
    expect(await factsOf('300만원 구매는 전결권자가 누구예요?')).toEqual(['본부장'])
    expect(await factsOf('포상휴가는 며칠인가요?')).toEqual(['10일'])
    expect(await factsOf('정년은 몇 살인가요?')).toEqual(['만 60세'])
    expect(await factsOf('경비 직종 정년은 몇 살인가요?')).toEqual(['만 65세'])
    expect(await factsOf('사무직 급여는 언제 지급하나요?')).toEqual(['매월 25일'])
  })

  test('an FAQ with no marks gives its answer, not its question', async () => {
    const { say } = await office()
    expect(await say('통근버스는 어디서 타나요?')).toBe(
      '시청역 3번 출구에서 출발합니다.\n(Q. 통근버스는 어디서 타나요?) [1]',
    )
    expect(await say('근무복은 어디서 빨아요?')).toContain('린넨실')
  })

  test("does not take a neighbour's rule for the one that was asked about", async () => {
    const { ask } = await office()
    for (const text of [
      '출산휴가는 며칠인가요?',
      '육아휴직 기간은 얼마인가요?',
      '수습 중 급여는 몇 퍼센트인가요?',
    ]) {
      const { answered, suggestions } = await ask(text)
      expect([text, answered, suggestions.length > 0]).toEqual([text, false, true])
    }
  })

  test('a notice overrides the rule from its day on, whatever the cache holds', async () => {
    const { clock, ask, factsOf } = await office()
    expect(await factsOf('식대는 얼마인가요?')).toEqual(['월 21만원'])
    expect((await ask('식대는 얼마인가요?')).citations[0].document).toBe('notice.md')
    expect(await factsOf('통신비는 얼마인가요?')).toEqual(['월 3만원'])
    clock.now = Date.UTC(2026, 6, 1, 3)
    expect(await factsOf('통신비는 얼마인가요?')).toEqual(['월 5만원'])
  })

  test('a follow-up gets its own answer, and a new subject drops the history', async () => {
    const { ask, factsOf } = await office()
    const first = '임원 서울 출장 숙박비 얼마예요?'
    expect(await factsOf('그럼 부산은요?', first)).toEqual(['170천원'])
    expect(await factsOf('수습기간은 얼마인가요?', first)).toEqual(['3개월'])
    expect((await ask('그럼 학자금은요?', first)).answered).toBe(false)
  })

  test('a question of two parts gets both, or says which is missing', async () => {
    const { say, factsOf } = await office()
    expect(await factsOf('수습기간은 몇 개월이고 식대는 얼마인가요?')).toEqual([
      '3개월',
      '월 21만원',
    ])
    expect(await say('수습기간은 몇 개월이고 학자금은 얼마인가요?')).toMatch(
      /^3개월 .*\n\n다음 질문의 답은 찾지 못했습니다: 학자금은 얼마인가요\?$/,
    )
  })
})
