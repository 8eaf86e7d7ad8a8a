// Does every sample file yield the phrases that it is known to hold?
//
//   npx tsx bench/office-samples.ts FOLDER
//
// FOLDER/manifest.json lists `{file, phrases}`. White space is ignored on both sides.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { toContent } from '../src/formats/content.js'
import { OfficeParsers } from '../src/formats/sandbox/pool.js'
import { faultOf } from '../src/support/errors.js'

interface Sample {
  file: string
  phrases: string[]
  phrases_in_reading_order?: string[]
}

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: tsx bench/office-samples.ts FOLDER')
  process.exit(2)
}

const samples: Sample[] = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'))
const parsers = new OfficeParsers({ env: process.env })
const bare = (text: string) => text.replace(/\s/g, '')
const rows = await Promise.all(
  samples.map(async ({ file, phrases, phrases_in_reading_order: more = [] }) => {
    try {
      const { blocks } = await parsers.parse(readFileSync(join(folder, file)), file, {})
      const { text, spans } = toContent(blocks)
      const count = (kind: string) => spans.filter((span) => span.kind === kind).length
      return {
        file,
        characters: text.length,
        headings: count('heading'),
        tables: count('table'),
        phrases: phrases.length + more.length,
        missing: [...phrases, ...more].filter((one) => !bare(text).includes(bare(one))).join(' / '),
      }
    } catch (error) {
      return { file, missing: faultOf(error).message }
    }
  }),
)
await parsers.close()
console.table(rows)
const whole = rows.filter((row) => !row.missing).length
console.log(`${whole} of ${rows.length} files yield all their phrases.`)
process.exitCode = whole === rows.length ? 0 : 1
