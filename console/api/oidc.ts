import * as oauth from 'oauth4webapi'
import { call, get, Problem } from './client.js'
import { signIn } from './session.js'
import type { OidcSettings } from './types.js'

const PENDING = 'jeongbon.oidc'
const redirectUri = location.origin + location.pathname

export async function readOidc(): Promise<OidcSettings | null> {
  return (await get<{ oidc: OidcSettings | null }>('sign-in')).oidc
}

/** Leaves for the identity provider: the authorization code flow, with PKCE. */
export async function beginOidc(oidc: OidcSettings): Promise<void> {
  if (!isSecureContext) throw new Problem('HTTPS_REQUIRED')
  const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()]
  sessionStorage.setItem(PENDING, JSON.stringify({ state, verifier, hash: location.hash }))
  const url = new URL(oidc.authorizationEndpoint)
  for (const [name, value] of Object.entries({
    response_type: 'code',
    client_id: oidc.clientId,
    redirect_uri: redirectUri,
    scope: oidc.scope,
    audience: oidc.audience,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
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
  if (!oidc || !state) throw new Problem('SIGN_IN_FAILED')
  const token = await redeem(oidc, reply, state, verifier).catch((error) => {
    throw new Problem('SIGN_IN_FAILED', error.error_description ?? error.error)
  })
  await call('GET', 'me', { token }).catch(({ message, requestId }: Problem) => {
    throw new Problem('SIGN_IN_FAILED', message, requestId)
  })
  signIn(token)
}

async function redeem(oidc: OidcSettings, reply: URLSearchParams, state: string, verifier: string) {
  const provider = { issuer: oidc.issuer, token_endpoint: oidc.tokenEndpoint }
  const client = { client_id: oidc.clientId }
  const response = await oauth.authorizationCodeGrantRequest(
    provider,
    client,
    oauth.None(),
    oauth.validateAuthResponse(provider, client, reply, state),
    redirectUri,
    verifier,
    // The operator chose the provider, which may be on plain HTTP inside a test network.
    { [oauth.allowInsecureRequests]: true },
  )
  // Only the access token is used, and the server verifies it. The library's own reading of the
  // reply also checks the ID token, and so would lock out a browser whose clock is minutes fast.
  const tokens = await response.json()
  if (typeof tokens.access_token !== 'string') throw tokens
  return tokens.access_token as string
}
