import { connect } from 'node:net'
import { controlServer, isControlled, urls } from './urls.js'

function isListening(url) {
  const { hostname, port } = new URL(url)
  return new Promise((resolve) => {
    const socket = connect(Number(port), hostname)
    socket.on('error', () => resolve(false))
    socket.on('connect', () => {
      socket.destroy()
      resolve(true)
    })
  })
}

/** Makes sure that the server runs, and returns what leaves it as it was found. */
export async function borrowServer(name: keyof typeof urls) {
  if (!isControlled(name)) return undefined
  const wasRunning = await isListening(urls[name])
  await controlServer('start', name)
  return wasRunning ? undefined : () => controlServer('stop', name)
}
