// Assembles the vector scan's kernel. The result is a source file, kept in git, so that the source
// runs without a build and the package needs no file at run time.
import { readFileSync, writeFileSync } from 'node:fs'
import loadWabt from 'wabt'

const SOURCE = 'src/indexes/embedded/kernel.wat'
const TARGET = 'src/indexes/embedded/kernel-wasm.ts'

const module = (await loadWabt()).parseWat(SOURCE, readFileSync(SOURCE, 'utf8'))
module.validate()
writeFileSync(
  TARGET,
  `// Made from kernel.wat by \`npm run build\`. Do not edit.
export const KERNEL_BASE64: string =
  '${Buffer.from(module.toBinary({}).buffer).toString('base64')}'
`,
)
