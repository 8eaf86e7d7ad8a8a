import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { openEmbeddedIndex } from '../../src/indexes/embedded/index.js'
import { describeIndex } from './suite.js'

const folder = mkdtempSync(join(tmpdir(), 'jeongbon-index-'))
afterAll(() => rmSync(folder, { recursive: true }))

describeIndex('embedded', (address) => openEmbeddedIndex(folder, address), { heavy: true })
