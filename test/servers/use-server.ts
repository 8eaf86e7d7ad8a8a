import { connect } from 'node:net'
import { beforeAll } from 'vitest'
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

/** Makes sure that the server runs during this file's tests, and leaves it as it was found. */
export function useServer(name: keyof typeof urls) {
  if (!isControlled(name)) return
  beforeAll(async () => {
    const wasRunning = await isListening(urls[name])
    await controlServer('start', name)
    if (!wasRunning) return () => controlServer('stop', name)
  })
}
