// Copies ONNX Runtime's CPU binaries into dist. onnxruntime-node cannot be a dependency, not even
// for development: its install script downloads GPU files from outside the registry, and fails
// behind a mirror. `npm pack` fetches the same package without running that script.
import { execSync } from 'node:child_process'
import { hash } from 'node:crypto'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const VERSION = '1.31.1'
const SHA512 =
  'ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw=='
const TARGET = 'dist/onnxruntime'
// Windows' GPU libraries, a second copy of the macOS library, and files that Node never reads.
const LEFT_OUT = /(DirectML\.dll|dxcompiler\.dll|dxil\.dll|\.\d+\.\d+\.\d+\.dylib|\.map|\.d\.ts)$/

const NOTICE = `ONNX Runtime ${VERSION}, from the npm package onnxruntime-node.
Copyright (c) Microsoft Corporation. Third-party notices:
https://github.com/microsoft/onnxruntime/blob/v${VERSION}/ThirdPartyNotices.txt

${readFileSync('LICENSE', 'utf8').replace(/^[\s\S]*?(?=Permission is hereby granted)/, '')}`

function copiedVersion() {
  const manifest = join(TARGET, 'package.json')
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined
}

function copyRuntime(scratch) {
  // An outer `npm pack --dry-run` or `npm install --global` hands its flags down.
  const flags = '--prefer-offline --dry-run=false --global=false --loglevel=error'
  execSync(`npm pack onnxruntime-node@${VERSION} ${flags} --pack-destination "${scratch}"`, {
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  const tarball = `onnxruntime-node-${VERSION}.tgz`
  if (hash('sha512', readFileSync(join(scratch, tarball)), 'base64') !== SHA512) {
    throw new Error(`The registry's ${tarball} does not have the expected checksum.`)
  }
  execSync(`tar -xzf ${tarball}`, { cwd: scratch })

  const staged = `${TARGET}.${process.pid}`
  mkdirSync(staged, { recursive: true })
  for (const folder of ['bin', 'dist']) {
    cpSync(join(scratch, 'package', folder), join(staged, folder), {
      recursive: true,
      filter: (file) => !LEFT_OUT.test(file),
    })
  }
  writeFileSync(join(staged, 'LICENSE'), NOTICE)
  const manifest = { version: VERSION, type: 'commonjs', main: 'dist/index.js' }
  writeFileSync(join(staged, 'package.json'), JSON.stringify(manifest))
  rmSync(TARGET, { recursive: true, force: true })
  renameSync(staged, TARGET)
}

if (copiedVersion() !== VERSION) {
  const scratch = mkdtempSync(join(tmpdir(), 'jeongbon-runtime-'))
  try {
    copyRuntime(scratch)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
