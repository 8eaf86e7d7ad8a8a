import { generateKeyPair, SignJWT, UnsecuredJWT } from 'jose'
import { expect, test } from 'vitest'
import { clientOf } from '../support/server.js'
import { startIdentityProvider } from './identity-provider.js'
import { PAY, serveRules } from './rules.js'

async function serveWithOidc(settings = {}) {
  const provider = await startIdentityProvider()
  const oidc = { issuer: provider.issuer, audience: 'jeongbon', ...settings }
  const { url } = await serveRules({ server: { oidc } })
  return { provider, url, as: async (claims) => clientOf(url, await provider.sign(claims)) }
}

test('claims decide the tenant, the principals and who is an admin', async () => {
  const { as, url, provider } = await serveWithOidc({
    tenantClaim: 'org',
    principals: { groups: '', sub: 'user:', 'realm_access.roles': 'role:' },
    admins: ['role:owner'],
    clientId: 'console',
  })
  const kim = await as({ org: 'default', groups: ['hr'], name: '김철수' })
  const expected = { via: 'oidc', name: '김철수', principals: ['hr', 'user:kim'], admin: false }
  expect((await kim.get('/v1/me')).json).toMatchObject(expected)
  expect((await kim.post('/v1/ask', { question: PAY })).json.answer).toContain('73')
  expect((await kim.get('/v1/status')).status).toBe(403)

  const owner = await as({ org: 'default', sub: 'hr', realm_access: { roles: ['owner'] } })
  expect((await owner.post('/v1/ask', { question: PAY })).text).not.toContain('73퍼센트')
  expect((await owner.get('/v1/status')).json.documents).toBe(2)
  const outsider = await as({ org: 'other', groups: 'hr' })
  expect((await outsider.post('/v1/search', { query: PAY })).json.hits).toEqual([])
  expect((await (await as({ groups: ['hr'] })).get('/v1/me')).status).toBe(401)
  expect((await clientOf(url).get('/v1/sign-in')).json.oidc).toMatchObject({
    clientId: 'console',
    tokenEndpoint: `${provider.issuer}/token`,
  })
})

test('a token that is not exactly right is refused', async () => {
  const { provider, url } = await serveWithOidc()
  const claims = { iss: provider.issuer, aud: 'jeongbon', sub: 'kim', exp: Date.now() / 1000 + 600 }
  const tokens = {
    expired: await provider.sign({ exp: Date.now() / 1000 - 120 }),
    endless: await provider.sign({ exp: undefined }),
    audience: await provider.sign({ aud: 'another' }),
    issuer: await provider.sign({ iss: 'https://elsewhere.example' }),
    otherKey: await provider.sign({}, (await generateKeyPair('ES256')).privateKey),
    unsigned: new UnsecuredJWT(claims).encode(),
    symmetric: await new SignJWT(claims)
      .setProtectedHeader({ alg: 'HS256' })
      .sign(new Uint8Array(32)),
    garbled: 'a.b.c',
  }
  for (const [fault, token] of Object.entries(tokens)) {
    expect((await clientOf(url, token).get('/v1/me')).status, fault).toBe(401)
  }
  expect((await clientOf(url, await provider.sign()).get('/v1/me')).status).toBe(200)
})

test('a provider that is down is no fault of the user, and is asked again', async () => {
  const { provider, as } = await serveWithOidc()
  const kim = await as({})
  provider.isDown = true
  expect((await kim.get('/v1/me')).json).toMatchObject({ status: 503, code: 'OIDC_UNREACHABLE' })
  provider.isDown = false
  expect((await kim.get('/v1/me')).status).toBe(200)
})
