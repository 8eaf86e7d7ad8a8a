// Run as a child process. Writes batches of 20 passages, and prints the number of each once stored.
import { openEmbeddedIndex } from '../../src/indexes/embedded/index.js'
import { DIMENSIONS, passage, times } from './fixtures.js'

const [folder = '', name = '', writer, batches] = process.argv.slice(2)
const index = await openEmbeddedIndex(folder, { name, alias: name, dimensions: DIMENSIONS })
for (let batch = 0; batch < Number(batches); batch++) {
  await index.upsert([passage('shared'), ...times(19, (n) => passage(`${writer} ${batch} ${n}`))])
  console.log(batch)
}
await index.close()
