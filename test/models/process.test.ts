import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { beforeAll, expect, test } from 'vitest'
import { downloadModels } from '../../src/models/download.js'
import { DEFAULT_EMBEDDING } from '../../src/models/settings.js'
import { packageFile } from '../../src/support/package-file.js'
import { scratchFolder, tinyModel, writeFiles } from './tiny-model.js'

beforeAll(() =>
  downloadModels({ embedding: DEFAULT_EMBEDDING, reranker: 'none' }, { env: process.env }),
)

/** Resolves to what the script prints, once its process has ended by itself with status 0. */
async function inChild(script, settings = DEFAULT_EMBEDDING, env = {}) {
  const source = `
    import { openEmbedder } from '${new URL('../../src/models/embedder.ts', import.meta.url)}'
    const context = { env: process.env, onNotice: console.log }
    const open = () => openEmbedder(${JSON.stringify(settings)}, context)
    const embedder = await open()
    ${script}`
  const flags = ['--import', 'tsx', '--input-type=module', '--eval', source]
  const options = { env: { ...process.env, JEONGBON_MODEL_CORES: '2', ...env }, timeout: 110_000 }
  return (await promisify(execFile)(process.execPath, flags, options)).stdout
}

test('a model opens again after closing, and an idle one lets the process end', async () => {
  const output = await inChild(`
    await embedder.close()
    console.log((await (await open()).embed(['a', 'b', 'c'], 'query')).length)`)
  expect(output).toBe('3\n')
})

test('the process can exit in the middle of inference', async () => {
  const output = await inChild(`
    embedder.embed(Array(100).fill('휴가 '.repeat(100)), 'passage')
    await embedder.embed(['연차'], 'query')
    console.log('leaving')
    process.exit(0)`)
  expect(output).toBe('leaving\n')
})

test('memory is bounded, and flat on a second pass over short and longest texts', async () => {
  const output = await inChild(`
    const texts = [...Array(2).fill('휴가 '.repeat(2000)), ...Array(100).fill('연차')]
    for (const _ of [1, 2]) {
      await embedder.embed(texts.concat(texts.slice(0, 2)), 'query')
      console.log(process.memoryUsage.rss() / 1e6)
    }`)
  const [firstMb, secondMb] = output.split('\n').map(Number)
  expect(secondMb).toBeLessThan(700)
  expect(secondMb - firstMb).toBeLessThan(100)
})

test("the user's own runtime is used, and a GPU that fails is announced", async () => {
  const NODE_PATH = writeFiles({
    'onnxruntime-node/package.json': '{"version": "1.31.1"}',
    'onnxruntime-node/index.js': `
      const runtime = require(${JSON.stringify(packageFile('dist/onnxruntime'))})
      const create = async (file, options) => {
        if (options.executionProviders[0] === 'cuda') throw new Error('no driver')
        return runtime.InferenceSession.create(file, options)
      }
      const listSupportedBackends = () => [{ name: 'cpu' }, { name: 'cuda' }]
      module.exports = { Tensor: runtime.Tensor, InferenceSession: { create }, listSupportedBackends }`,
  })
  const output = await inChild(
    `console.log((await embedder.embed(['leave'], 'query'))[0].length)`,
    { model: writeFiles(tinyModel()), precision: 'fp32', pooling: 'mean' },
    { NODE_PATH, JEONGBON_CACHE: scratchFolder() },
  )
  expect(output).toBe('The model runs on the CPU, as the GPU failed: no driver\n16\n')
})
