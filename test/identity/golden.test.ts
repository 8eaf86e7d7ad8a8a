import { expect, test } from 'vitest'
import { sha256 } from '../../src/identity/hash.js'
import vectors from '../fixtures/golden-ids.json' with { type: 'json' }
import { CONTRACT } from './contract.js'

const failing = (contract) =>
  vectors
    .filter((vector) => contract[vector.function](...vector.arguments) !== vector.expected)
    .map(({ about }) => about)

test('the engine passes the golden vectors, which cover each of its functions', () => {
  expect(failing(CONTRACT)).toEqual([])
  expect(new Set(vectors.map((vector) => vector.function))).toEqual(new Set(Object.keys(CONTRACT)))
})

test('a different hash contract fails the golden vectors', () => {
  const { canonicalText, hashOf, chunkId } = CONTRACT
  const asAscii = (json) =>
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  const nearMisses = {
    'parts joined by a separator': { hashOf: (...parts) => sha256(parts.join('|')) },
    "Python's ASCII escapes": { hashOf: (...parts) => sha256(asAscii(JSON.stringify(parts))) },
    'parts normalised inside H': {
      hashOf: (...parts) => hashOf(...parts.map((part) => part.normalize())),
    },
    'an id left in NFD': { sourceKey: hashOf },
    NFKC: { canonicalText: (text) => canonicalText(text.normalize('NFKC')) },
    "Python's line ends": {
      canonicalText: (text) => canonicalText(text.replace(/[\u0085\u2028]/g, '\n')),
    },
    'keys in the order given': { canonicalJson: JSON.stringify },
    'ordinals from one': {
      chunkId: (key, revision, chunker, at, hash) => chunkId(key, revision, chunker, at + 1, hash),
    },
  }
  for (const [mistake, changed] of Object.entries(nearMisses)) {
    expect(failing({ ...CONTRACT, ...changed }), mistake).not.toEqual([])
  }
})
