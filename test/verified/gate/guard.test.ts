import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { packageFile } from '../../../src/support/package-file.js'
import { decide } from '../../../src/verified/gate/decide.js'
import { objection } from '../../../src/verified/gate/guard.js'
import { readPairs } from '../../../src/verified/gate/pairs.js'

const pairsIn = (name) => readPairs(readFileSync(packageFile(name)))
const workplace = pairsIn('data/workplace-pairs.tsv')
const seeded = { seed: 5, numRuns: 500 }

describe('the guard', () => {
  test.each([
    'data/workplace-pairs.tsv',
    'data/held-out-pairs.tsv',
    'test/verified/gate/regression-pairs.tsv',
    'test/verified/gate/open-question-pairs.tsv',
  ])('stops every near miss of %s, either way round, and lets most rewordings by', (name) => {
    const pairs = pairsIn(name)
    const passing = pairs.filter(({ q1, q2 }) => !objection(q1, q2) || !objection(q2, q1))
    expect(passing.filter(({ same }) => !same)).toEqual([])
    expect(passing.length).toBeGreaterThan(pairs.filter(({ same }) => same).length * 0.6)
  })

  test.each([
    ['연차를 쓸 수 있나요?', '연차를 쓸 수 없나요?', /negation/],
    ['3일부터 쉬나요?', '3일까지 쉬나요?', /role at "일부터"/],
    ['받은 급여는 얼마인가요?', '받을 급여는 얼마인가요?', /tense/],
    ['업무일지 작성은 누가 하나요?', '업무 작성은 누가 하나요?', /role/],
    ['택시 안 타면 안 되나요?', '택시 타면 안 되나요?', /./],
    ['승인하고 취소하나요?', '취소하고 승인하나요?', /changed places/],
    ['팀장이 승인한 휴가를 취소하나요?', '승인한 휴가를 팀장이 취소하나요?', /changed places/],
    ['회사에 청구할 수 있나요?', '회사도 청구할 수 있나요?', /role/],
    ['파트장을 징계할 수 있나요?', '파트장은 징계할 수 있나요?', /role/],
    ['파트장도 징계할 수 있나요?', '파트장을 징계할 수 있나요?', /role/],
    ['수습 직원은 해고할 수 있나요?', '수습 직원이 해고할 수 있나요?', /role/],
    ['팀장 징계를 요청할 수 있나요?', '팀장은 징계를 요청할 수 있나요?', /role/],
    ['팀장의 평가를 볼 수 있나요?', '팀장은 평가를 볼 수 있나요?', /role/],
    ['협력사는 언제 바꿀 수 있나요?', '협력사를 언제 바꿀 수 있나요?', /role/],
    ['회사 청구할 수 있나요?', '회사에 청구할 수 있나요?', /role/],
    ['팀장은 파트장이 평가하나요?', '팀장이 파트장은 평가하나요?', /role/],
    ['스크럼 마스터는 평가하나요?', '스크럼 마스터를 평가하나요?', /role/],
    ['CTO는 교체할 수 있나요?', 'CTO를 교체할 수 있나요?', /role/],
    ['인턴은 평가하나요, 추천하나요?', '인턴을 평가하나요, 추천하나요?', /role/],
    ['누가 추천할 수 있나요?', '누구 추천할 수 있나요?', /different things/],
    ['Who pays for the contractor?', 'Who pays the contractor?', /role/],
    ['Do I not have to attend?', 'Must I not attend?', /./],
    ['Does clause 7(i) apply?', 'Does clause 7 apply?', /only one/],
    ['Is there a fire warden?', 'Am I a fire warden?', /only one/],
    ['Who can I hire?', 'Who can hire?', /different things/],
    ['Am I a manager on leave?', 'Is my manager on leave?', /only one/],
    ['Can I use my car?', 'Can I use our car?', /different people/],
    ['Can my spouse use the car?', 'Can the spouse use my car?', /different people/],
    ['제가 교육비를 부담하나요?', '우리 회사는 교육비를 부담하나요?', /different people/],
    ['조직도 변경은 누가 하나요?', '조직 변경은 누가 하나요?', /role/],
    ['판매가 기준은 무엇인가요?', '판매 기준은 무엇인가요?', /role/],
    ['年假有几天', '病假有几天', /only one/],
    ['알려주세요', '궁금합니다', /no subject/],
  ])('tells %s from %s', (asked, verified, reason) => {
    expect(objection(asked, verified)).toMatch(reason)
    expect(objection(verified, asked)).toBeDefined()
  })

  test.each([
    ['연차휴가신청은 어디서 하나요', '연차 휴가 신청은 어디에서 합니까?'],
    ['내일 회의는 오전이야 오후야?', '내일 회의는 오후와 오전 중 언제인가요?'],
    ['연차는 나눠 쓸 수 있나요?', '연차를 나눠 쓸 수 있나요?'],
    ['계약직은 연차를 쓸 수 있나요?', '계약직이 연차를 쓸 수 있나요?'],
    ['계약직은 연차가 며칠인가요?', '계약직 연차는 며칠인가요?'],
    ['파트장을 징계할 수 있나요?', '파트장 징계할 수 있어요?'],
    ['한도가 어떻게 되나요? 숙박비는.', '숙박비 한도 알려줘'],
    ['연차는 ３일인가요？'.normalize('NFD'), '연차가 3일이에요?'],
  ])('takes %s for %s', (asked, verified) => {
    expect(objection(asked, verified)).toBeUndefined()
  })

  test('objects to any noun or number put into a question', () => {
    const added = fc.constantFrom('임원', '해외', '주말', '2', '비', 'interns', 'not', 'only')
    const property = fc.property(
      fc.constantFrom(...workplace),
      added,
      fc.nat(),
      (pair, word, at) => {
        const words = pair.q1.split(' ')
        const longer = words.toSpliced(at % words.length, 0, word).join(' ')
        expect(objection(longer, pair.q1), longer).toBeDefined()
      },
    )
    fc.assert(property, seeded)
  })

  test('takes any text, and refuses to compare a very long one', () => {
    const text = fc.string({ unit: 'binary', maxLength: 40 })
    const property = fc.property(text, fc.constantFrom(...workplace), (noise, { q1 }) => {
      expect(objection(`${noise} 끝`, q1)).toBeDefined()
    })
    fc.assert(property, seeded)
    expect(objection(`${'하시겠'.repeat(13)}나요`, `${'있어'.repeat(19)}요`)).toBeDefined()
    expect(objection('연차 '.repeat(200), '연차')).toMatch(/too long/)
  })
})

describe('the gate', () => {
  const thresholds = { top: 0.95, bottom: 0.8 }
  const asked = '연차를 3일 쓸 수 있나요?'
  const reworded = '연차 3일 사용 가능한가요?'

  test.each([
    [0.95, 'gate_instant'],
    [0.94, 'gate_hint'],
    [0.79, 'gate_rag'],
    [Number.NaN, 'gate_rag'],
  ])('at a cosine of %d takes %s', (similarity, path) => {
    expect(decide(asked, [{ question: reworded, similarity }], thresholds).path).toBe(path)
  })

  test('gives a near miss only as a hint, and looks past it', () => {
    const near = { question: '연차를 5일 쓸 수 있나요?', similarity: 0.99 }
    const meant = { question: reworded, similarity: 0.97 }
    expect(decide(asked, [near], thresholds)).toMatchObject({ path: 'gate_hint', match: near })
    expect(decide(asked, [near, meant], thresholds)).toMatchObject({ match: meant })
  })

  test('without thresholds answers only an equal question', () => {
    const pathOf = (question) => decide(asked, [{ question, similarity: 1 }], undefined).path
    expect(pathOf(reworded)).toBe('gate_rag')
    expect(pathOf(' 연차를  3일 쓸 수 있나요')).toBe('gate_instant')
  })
})
