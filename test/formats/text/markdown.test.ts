import { describe, expect, test } from 'vitest'
import { headingTitle } from '../../../src/formats/content.js'
import { blocksOf, contentOf, headingsOf } from './read.js'

const textOf = (markdown: string) => contentOf(markdown).text

describe('marks go and words stay', () => {
  test.each([
    ['**①** 연차는 **"15일"**이다.', '① 연차는 "15일"이다.'],
    ['***새* 객체를 만든다**.', '새 객체를 만든다.'],
    ['2*3*4, 홍*동, 김*수, snake_case_name', '2*3*4, 홍*동, 김*수, snake_case_name'],
    ['`a*b*c` and \\*stars\\*', 'a*b*c and *stars*'],
    ['[안내](https://example.com/a) ![조직도](./a.png)', '안내 조직도'],
    ['[별표1](제5조관련)에 따른다.', '[별표1](제5조관련)에 따른다.'],
    ['~~10일~~ <del>12일</del> 15일', '~~10일~~ ~~12일~~ 15일'],
    ['R&amp;D는 10<sup>3</sup>원', 'R&D는 10^3원'],
    ['List<String>, <개정 2020.1.1>, a < b', 'List<String>, <개정 2020.1.1>, a < b'],
    ['3. 셋\n4. 넷\n   - 속', '3. 셋\n4. 넷\n  - 속'],
    ['2020. 1. 1. 시행', '2020. 1. 1. 시행'],
    ['    들여 쓴 문장이다.', '들여 쓴 문장이다.'],
  ])('%s', (markdown, text) => expect(textOf(markdown)).toBe(text))
})

describe('MDX', () => {
  test('imports, exports, comments, JSX and SVG are not text, but the prose inside is', () => {
    const page = `import Chart from './chart'
import {
  Note,
} from "../note";
export const meta = {
  author: 'kim',

  draft: true,
}

## 사용법 {/*usage*/}

<Note kind="tip" onClick={() => count > 1 && <b>x</b>}>

먼저 <Step n={1}>신청</Step>한다.

</Note>

<svg viewBox="0 0 1 1"><path d="M0 0"/><text>축</text></svg>
<Chart data={[{ a: 1 }]} />
<!-- 초안 -->
<script>track()</script>

import duties are paid by the company.`
    expect(textOf(page)).toBe('사용법\n\n먼저 신청한다.\n\nimport duties are paid by the company.')
  })

  test('markup in code is kept', () => {
    const code = "import A from 'a'\n<A b={1}><svg/></A>"
    expect(textOf(`\`<Note>\`를 쓴다.\n\n\`\`\`jsx\n${code}\n\`\`\``)).toBe(
      `<Note>를 쓴다.\n\n${code}`,
    )
  })
})

test.each([
  ['backticks', '```sh\n# 설치\n제1조(목적)\n```'],
  ['tildes', '~~~\n# 설치\n~~~'],
  ['a longer fence', '````md\n```sh\n# 설치\n```\n# 설치\n````'],
  ['a fence that never closes', '```\n# 설치'],
])('a comment inside %s starts no section', (_, fence) => {
  expect(headingsOf(`## 준비\n\n${fence}`)).toEqual(['준비'])
  expect(textOf(`## 준비\n\n${fence}`)).toContain('# 설치')
})

describe('tables', () => {
  test('keep escaped pipes, and cells beyond the header', () => {
    expect(blocksOf('| 직급 | 일비 |\n|---|--:|\n| **부장** | a\\|b | 비고 |')).toEqual([
      { kind: 'table', header: ['직급', '일비'], rows: [['부장', 'a|b', '비고']] },
    ])
  })

  test('repeat a merged HTML cell in each of its rows', () => {
    const html = `<table><tr><th>직급<th>일비</tr>
      <tr><td rowspan="2">부장</td><td>10</td></tr><tr><td>20</td></tr></table>`
    expect(textOf(html)).toBe('| 직급 | 일비 |\n| 부장 | 10 |\n| 부장 | 20 |')
  })
})

test.each([
  ['머리말\n\n# 취업규칙\n\n# 둘째', '취업규칙'],
  ['취업규칙\n===\n\n본문', '취업규칙'],
  ['## 작은 제목\n\n본문', undefined],
  ['# 제1장 총칙\n\n본문', undefined],
])('the title of %j is %s', (markdown, title) => {
  expect(headingTitle(contentOf(markdown))).toBe(title)
})
