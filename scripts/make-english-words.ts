// Writes src/search/typed/english-words.ts from a word list with one word on each line.
// Usage: npx tsx scripts/make-english-words.ts /usr/share/dict/american-english
import { readFileSync, writeFileSync } from 'node:fs'
import { asHangul } from '../src/search/typed/layout.js'

/**
 * Office words that the list lacks, and the real words of two letters. Its own are mostly
 * abbreviations, which would hide 수 (tn) and 에 (dp).
 */
const ADDED = `ai am an do go so to dns ehs eng env gke gpt rma sla sms tls tps zsh auth cors
  clawback figma roadmap siri sudo todo todos xlsm`.split(/\s+/)

const listed = readFileSync(process.argv[2], 'utf8').toLowerCase().split('\n')
const words = new Set([...listed.filter((word) => /^[a-z]{3,}$/.test(word)), ...ADDED])
const alike = [...words].filter((word) => asHangul(word)).sort()
const lines = alike.join(' ').match(/\S.{0,96}(?= |$)/g)
writeFileSync(
  new URL('../src/search/typed/english-words.ts', import.meta.url),
  `// Made by scripts/make-english-words.ts from SCOWL, Copyright 2000-2011 by Kevin Atkinson.
// Permission to use, copy, modify, distribute and sell these word lists, the associated scripts,
// the output created from the scripts, and its documentation for any purpose is hereby granted
// without fee, provided that the above copyright notice appears in all copies and that both that
// copyright notice and this permission notice appear in supporting documentation. Kevin Atkinson
// makes no representations about the suitability of this array for any purpose. It is provided
// "as is" without express or implied warranty.

/** The English words whose keys also spell Hangul syllables, as \`work\` spells 재가. */
export const ENGLISH_WORDS: ReadonlySet<string> = new Set(
  \`${lines.join('\n  ')}\`.split(/\\s+/),
)
`,
)
