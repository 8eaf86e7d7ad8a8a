import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Trigrams } from '../../src/search/trigrams.js'

function jaccard(left, right) {
  const [own, others] = [left, right].map((text) => {
    const letters = text.toLowerCase().replace(/[ .]/g, '')
    return new Set([...letters].slice(2).map((_, at) => letters.slice(at, at + 3)))
  })
  const shared = [...own].filter((trigram) => others.has(trigram)).length
  return shared / (own.size + others.size - shared)
}

test('the sketch never changes which texts resemble each other', () => {
  const unit = fc.constantFrom(...'연차휴가임금근로자aAbB12 .')
  const text = fc.string({ unit, minLength: 20, maxLength: 400, size: 'max' })
  const verdicts = new Set()
  const property = fc.property(text, fc.string({ unit }), fc.nat(400), (one, added, at) => {
    const other = one.slice(0, at) + added + one.slice(at + 3)
    const verdict = new Trigrams(one).resemble(new Trigrams(other), 0.9)
    verdicts.add(verdict)
    expect(verdict).toBe(jaccard(one, other) >= 0.9)
  })
  fc.assert(property, { seed: 8, numRuns: 500 })
  expect(verdicts.size).toBe(2)
})
