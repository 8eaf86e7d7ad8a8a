import { resolve } from 'node:path'
import { loadConfig } from '../config/load.js'
import type { Settings } from '../config/schema.js'
import type { Context } from '../support/context.js'
import type { Activity } from '../workspace/activity.js'
import { Workspace } from '../workspace/workspace.js'
import { Jeongbon } from './jeongbon.js'

const DEFAULT_DATA_FOLDER = '.jeongbon'

export interface OpenOptions extends Partial<Context> {
  /** The data folder; `.jeongbon` by default. */
  readonly data?: string | undefined
  /** A YAML file, or the same settings as an object. By default `jeongbon.yaml`, if it exists. */
  readonly config?: string | Settings | undefined
  /** With false, a data folder that does not exist reads as empty, and nothing is stored. */
  readonly create?: boolean | undefined
  /** The clock, in milliseconds since 1970. */
  readonly now?: (() => number) | undefined
  /** Told of work as it is done, in counts and opaque ids. */
  readonly onActivity?: ((activity: Activity) => void) | undefined
}

export async function openJeongbon(options: OpenOptions = {}): Promise<Jeongbon> {
  return new Jeongbon(await openWorkspace(options))
}

export async function openWorkspace(options: OpenOptions): Promise<Workspace> {
  const {
    data = DEFAULT_DATA_FOLDER,
    env = process.env,
    onProgress,
    onNotice,
    now,
    onActivity,
  } = options
  return Workspace.open({
    folder: resolve(data),
    config: loadConfig(options.config, env),
    context: { env, onProgress, onNotice },
    create: options.create,
    surroundings: { ...(now && { now }), ...(onActivity && { record: onActivity }) },
  })
}
