import { render } from 'preact'
import { finishOidc } from './api/oidc.js'
import { App } from './shell/app.js'
import { guardComposition } from './shell/composition.js'

guardComposition()
const signInError = await finishOidc().catch((error: unknown) => error)
render(<App signInError={signInError} />, document.getElementById('console') as HTMLElement)
