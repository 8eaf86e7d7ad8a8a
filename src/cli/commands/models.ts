import type { Command } from 'commander'
import type { Invocation } from '../invocation.js'
import { withExamples } from '../options.js'
import { table } from '../text.js'

export function addModels(program: Command, cli: Invocation): void {
  const command = program
    .command('models')
    .description('Prepare the local models.')
    .command('download')
    .description('Download the configured local models now, as for a closed network.')
  withExamples(command, ['models download']).action(async () => {
    const { loadConfig } = await import('../../config/load.js')
    const { downloadModels } = await import('../../models/download.js')
    const { DEFAULT_EMBEDDING } = await import('../../models/settings.js')
    const { embedding = DEFAULT_EMBEDDING, reranker } = loadConfig(
      cli.flags.config,
      cli.context.env,
    )
    const models = await downloadModels({ embedding, reranker }, cli.context)
    await cli.print(
      { models },
      () =>
        table(models.map(({ model, folder }) => [model, folder])) ||
        'No local model is configured.',
    )
  })
}
