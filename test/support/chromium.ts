import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
]

export function launchChromium() {
  const executablePath =
    process.env.JEONGBON_CHROMIUM ??
    (process.env.PATH ?? '')
      .split(delimiter)
      .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
      .find(existsSync)
  if (!executablePath) {
    throw new Error('Install Chromium (`apt-get install chromium`), or set JEONGBON_CHROMIUM.')
  }
  return chromium.launch({ executablePath, args: OFFLINE })
}
