import { hash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { onTestFinished } from 'vitest'

/** An OIDC issuer on loopback, with a discovery document, one signing key and the code flow. */
export async function startIdentityProvider() {
  const { publicKey, privateKey } = await generateKeyPair('ES256')
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'one' }]
  const grants = new Map()
  function authorize(asked: URLSearchParams, response) {
    const code = randomUUID()
    grants.set(code, asked)
    const reply = new URLSearchParams({ code, state: asked.get('state') })
    response.writeHead(302, { location: `${asked.get('redirect_uri')}?${reply}` }).end()
  }
  async function redeem(given: URLSearchParams, response) {
    const asked = grants.get(given.get('code'))
    const isProven =
      asked?.get('code_challenge') === hash('sha256', given.get('code_verifier'), 'base64url') &&
      ['client_id', 'redirect_uri'].every((name) => asked.get(name) === given.get(name))
    const reply = isProven
      ? { access_token: await provider.sign(provider.signedIn) }
      : { error: 'invalid_grant' }
    response.writeHead(isProven ? 200 : 400, { 'access-control-allow-origin': '*' })
    response.end(JSON.stringify(reply))
  }
  const http = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer)
    if (pathname === '/authorize') return authorize(searchParams, response)
    if (pathname === '/token') return redeem(new URLSearchParams(await text(request)), response)
    const discovery = {
      issuer,
      jwks_uri: `${issuer}/keys`,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
    }
    response.writeHead(provider.isDown ? 502 : 200, { 'content-type': 'application/json' })
    response.end(
      provider.isDown ? '' : JSON.stringify(request.url === '/keys' ? { keys } : discovery),
    )
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  const issuer = `http://127.0.0.1:${http.address().port}`
  const provider = {
    issuer,
    isDown: false,
    /** The claims of whoever comes to /authorize. */
    signedIn: {},
    sign: (claims = {}, key = privateKey) =>
      new SignJWT({
        iss: issuer,
        aud: 'jeongbon',
        sub: 'kim',
        exp: Date.now() / 1000 + 600,
        ...claims,
      })
        .setProtectedHeader({ alg: 'ES256', kid: 'one' })
        .sign(key),
  }
  return provider
}
