import { call, get, Problem } from './client.js'
import { signIn } from './session.js'
import type { OidcSettings } from './types.js'

const PENDING = 'jeongbon.oidc'
const redirectUri = location.origin + location.pathname

function base64Url(bytes: Uint8Array): string {
  const base64 = btoa(String.fromCharCode(...bytes))
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

function secret(): string {
  return base64Url(crypto.getRandomValues(new Uint8Array(32)))
}

export async function readOidc(): Promise<OidcSettings | null> {
  return (await get<{ oidc: OidcSettings | null }>('sign-in')).oidc
}

/** Leaves for the identity provider: the authorization code flow, with PKCE. */
export async function beginOidc(oidc: OidcSettings): Promise<void> {
  if (!isSecureContext) throw new Problem('HTTPS_REQUIRED')
  const [state, verifier] = [secret(), secret()]
  const challenge = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(verifier))
  sessionStorage.setItem(PENDING, JSON.stringify({ state, verifier, hash: location.hash }))
  const url = new URL(oidc.authorizationEndpoint)
  for (const [name, value] of Object.entries({
    response_type: 'code',
    client_id: oidc.clientId,
    redirect_uri: redirectUri,
    scope: oidc.scope,
    audience: oidc.audience,
    state,
    code_challenge: base64Url(new Uint8Array(challenge)),
    code_challenge_method: 'S256',
  })) {
    url.searchParams.set(name, value)
  }
  location.assign(url)
}

/** Signs in with the code that this page was sent, if any, and returns to the link that was open. */
export async function finishOidc(): Promise<void> {
  const reply = new URLSearchParams(location.search)
  if (!reply.has('code') && !reply.has('error')) return
  const { state, verifier, hash = '' } = JSON.parse(sessionStorage.getItem(PENDING) ?? '{}')
  sessionStorage.removeItem(PENDING)
  history.replaceState(null, '', redirectUri + hash)
  dispatchEvent(new HashChangeEvent('hashchange'))

  const oidc = await readOidc()
  if (!oidc || !state || reply.get('state') !== state) throw new Problem('SIGN_IN_FAILED')
  const code = reply.get('code')
  if (!code) throw refusal(Object.fromEntries(reply))
  const body = new URLSearchParams({
    grant_type: 'authorization_code',
    code,
    client_id: oidc.clientId,
    redirect_uri: redirectUri,
    code_verifier: verifier,
  })
  const tokens = await fetch(oidc.tokenEndpoint, { method: 'POST', body })
    .then((response) => response.json())
    .catch(() => ({}))
  const token = tokens.access_token
  if (typeof token !== 'string') throw refusal(tokens)
  await call('GET', 'me', { token }).catch(({ message, requestId }: Problem) => {
    throw new Problem('SIGN_IN_FAILED', message, requestId)
  })
  signIn(token)
}

function refusal({ error, error_description }: Record<string, string>): Problem {
  return new Problem('SIGN_IN_FAILED', error_description ?? error)
}
