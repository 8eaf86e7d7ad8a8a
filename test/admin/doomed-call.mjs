// Makes one library call with the built package, and dies by SIGKILL on reaching a crash point.
import { loadConfig } from '../../dist/config/load.js'
import { Jeongbon } from '../../dist/library/jeongbon.js'
import { Workspace } from '../../dist/workspace/workspace.js'

const { data, settings, point, call } = JSON.parse(process.argv[2])
const [namespace, method, ...args] = call
const { env } = process
const workspace = await Workspace.open({
  folder: data,
  config: loadConfig(settings, env),
  context: { env },
  dependencies: { crashPoint: (name) => name === point && process.kill(process.pid, 'SIGKILL') },
})
await new Jeongbon(workspace)[namespace][method](...args)
await workspace.close()
