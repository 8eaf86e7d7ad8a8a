import { once } from 'node:events'
import { createServer } from 'node:http'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { onTestFinished } from 'vitest'

/** An OIDC issuer on loopback, with a discovery document and one signing key. */
export async function startIdentityProvider() {
  const { publicKey, privateKey } = await generateKeyPair('ES256')
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'one' }]
  const http = createServer((request, response) => {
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
