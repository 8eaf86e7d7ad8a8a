import { readFileSync, writeFileSync } from 'node:fs'

/** Writes the licences of the libraries that ended up inside one of esbuild's bundles. */
export function writeLicences(metafile, target) {
  const libraries = new Set(
    Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/[^/]+/) ?? []),
  )
  const notices = [...libraries].map(
    (folder) => `${folder.split('/').at(-1)}\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}`,
  )
  writeFileSync(`${target}/LICENSES.txt`, notices.join('\n\n'))
}
