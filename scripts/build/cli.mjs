// Bundles the command line. Loading its 600 modules one by one takes half of a short command's time.
import { readFileSync, rmSync } from 'node:fs'
import { build } from 'esbuild'
import { writeLicences } from '../licences.mjs'

/** As deep as `src/support`, whose `packageFile` counts on that. */
const TARGET = 'dist/cli'
/** Every command loads these, and they have most of the modules. */
const INSIDE = ['kysely', 'zod']

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
rmSync(TARGET, { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outdir: TARGET,
  external: Object.keys(dependencies).filter((name) => !INSIDE.includes(name)),
  bundle: true,
  splitting: true,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
})
writeLicences(metafile, TARGET)
