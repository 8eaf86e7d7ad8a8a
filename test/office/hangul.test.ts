import { expect, test } from 'vitest'
import { hwpx, hangulParagraph as paragraph } from '../support/office-files.js'
import { linesOf, pagesOf } from './read.js'

const text = (words: string, options = {}) => paragraph(`<hp:t>${words}</hp:t>`, options)
const nested = (name: string, words: string) =>
  `<hp:ctrl><hp:${name}><hp:subList>${text(words).xml}</hp:subList></hp:${name}></hp:ctrl>`

test('counts automatic numbers', async () => {
  const header = `<hh:numbering id="1"><hh:paraHead start="3" numFormat="DIGIT">제^1조</hh:paraHead>
    <hh:paraHead start="1" numFormat="HANGUL_SYLLABLE">^2.</hh:paraHead></hh:numbering>
    <hh:paraPr id="1"><hh:heading type="NUMBER" idRef="1" level="0"/></hh:paraPr>
    <hh:paraPr id="2"><hh:heading type="NUMBER" idRef="1" level="1"/></hh:paraPr>`
  const body = [1, 2, 2, 1, 2].map((shape) => text(shape === 1 ? '(휴가)' : '결혼', { shape }))
  expect(await linesOf(hwpx(body, header), 'a.hwpx')).toEqual([
    ...['## 제3조 (휴가)', '가. 결혼', '나. 결혼', '## 제4조 (휴가)', '가. 결혼'],
  ])
})

test('leaves out tracked deletions and comments, and keeps headers once and footnotes', async () => {
  const body = [
    paragraph(`${nested('header', '대외비')}<hp:t>휴가는 <hp:deleteBegin/>15일</hp:t>`),
    paragraph(`<hp:t>까지<hp:deleteEnd/>20일</hp:t>${nested('footNote', '각주')}`),
    paragraph(nested('header', '대외비') + nested('hiddenComment', '숨은 설명')),
  ]
  expect(await linesOf(hwpx(body), 'a.hwpx')).toEqual(['대외비', '휴가는', '20일', '각주'])
})

test('starts a page where the lines return to the top', async () => {
  const body = [0, 1600, 0, 1600, 800].map((top) => text('글', { top }))
  expect(await pagesOf(hwpx(body), 'a.hwpx')).toEqual([1, 1, 2, 2, 3])
})

test('reads HWPML that is named .hwp', async () => {
  const line = (words: string) => `<P><TEXT><CHAR>${words}</CHAR></TEXT></P>`
  const file = `<?xml version="1.0"?><!DOCTYPE HWPML [<!ENTITY nbsp "&#160;">]>
    <HWPML><BODY><SECTION>${line('제1조(목적)&nbsp;정한다.')}</SECTION></BODY></HWPML>`
  expect(await linesOf(file, 'a.hwp')).toEqual(['## 제1조(목적)', '정한다.'])
})
