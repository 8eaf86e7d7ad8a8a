// Bundles the web console, with the licences of the libraries that end up inside it.
import { cpSync } from 'node:fs'
import { build } from 'esbuild'
import { writeLicences } from '../licences.mjs'

const TARGET = 'dist/console'

const { metafile } = await build({
  entryPoints: ['console/main.tsx', 'console/styles/main.css'].map((file) => ({
    in: file,
    out: 'console',
  })),
  outdir: TARGET,
  bundle: true,
  minify: true,
  metafile: true,
  format: 'esm',
  charset: 'utf8',
  target: ['chrome111', 'firefox121', 'safari16.4'],
})
for (const file of ['index.html', 'icon.svg']) cpSync(`console/${file}`, `${TARGET}/${file}`)
writeLicences(metafile, TARGET)
