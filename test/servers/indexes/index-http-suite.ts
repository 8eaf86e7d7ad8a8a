import { describe, expect, test } from 'vitest'
import { entriesOf, passage, unit } from '../../indexes/fixtures.js'
import { httpFront } from '../fronts.js'
import { isControlled, urls } from '../urls.js'
import { faultFrom, SECRET } from './index-fixtures.js'

const API_KEY_HEADERS = {
  opensearch: { authorization: `ApiKey ${SECRET}` },
  elasticsearch: { authorization: `ApiKey ${SECRET}` },
  qdrant: { 'api-key': SECRET },
  chroma: { 'x-chroma-token': SECRET },
}
const nearest = { vector: unit([1]), filter: [], limit: 1 }

/** TLS, logins and error replies, through a front: the test servers run without security. */
export function describeHttpIndex({ type, openForTest, probe }) {
  describe.runIf(isControlled(type))(`${type} over HTTP`, () => {
    test('TLS needs an authority that the settings trust', async () => {
      const { url, ca } = await httpFront(urls[type], { tls: true })
      const index = await openForTest({ url, ca })
      await index.upsert([passage('a')])
      expect(await index.search(nearest)).toHaveLength(1)

      const untrusted = { code: 'INDEX_UNTRUSTED', retryable: false }
      expect(await faultFrom(probe({ url }))).toMatchObject(untrusted)
      const plain = urls[type].replace('http:', 'https:')
      expect(await faultFrom(probe({ url: plain, ca, timeoutMs: 2000 }))).toMatchObject({
        code: expect.stringMatching(/^INDEX_UN(TRUSTED|REACHABLE)$/),
      })
      expect((await faultFrom(probe({ url, ca: `${ca}.absent` }))).message).toContain('index.ca')
    })

    test('sends the credentials that the environment or the URL holds', async () => {
      const front = await httpFront(urls[type])
      const basic = { authorization: `Basic ${btoa(`kim:${SECRET}`)}` }
      const inUrl = front.url.replace('//', `//kim:${encodeURIComponent(SECRET)}@`)
      for (const [settings, headers] of [
        [{ username: 'kim', env: { JEONGBON_INDEX_PASSWORD: SECRET } }, basic],
        [{ username: 'kim', passwordEnv: 'MINE', env: { MINE: SECRET } }, basic],
        [{ url: inUrl }, basic],
        [{ env: { JEONGBON_INDEX_API_KEY: `${SECRET}\n` } }, API_KEY_HEADERS[type]],
        [{ apiKeyEnv: 'MINE', env: { MINE: SECRET } }, API_KEY_HEADERS[type]],
      ]) {
        expect(await probe({ url: front.url, ...settings })).not.toContain('s3cr3t')
        expect(front.requests.length).toBeGreaterThan(0)
        for (const request of front.requests.splice(0))
          expect(request.headers).toMatchObject(headers)
      }
      for (const settings of [
        { apiKeyEnv: 'UNSET' },
        { env: { JEONGBON_INDEX_PASSWORD: SECRET } },
      ]) {
        expect(await faultFrom(probe(settings))).toMatchObject({ code: 'CONFIG_INVALID' })
      }
    })

    test.for([
      [401, 'INDEX_UNAUTHORISED', 1],
      [400, 'INDEX_REJECTED', 1],
      [404, 'INDEX_REJECTED', 1],
      [429, 'INDEX_BUSY', 3],
      [503, 'INDEX_UNREACHABLE', 3],
      [507, 'INDEX_FULL', 3],
    ])(
      '%i is %s after %i attempts, without the secret that it echoes',
      async ([status, code, attempts]) => {
        const front = await httpFront(urls[type], {
          answer: ({ headers }) => ({ status, body: `<p>${SECRET} ${headers.authorization}</p>` }),
        })
        const env = { JEONGBON_INDEX_PASSWORD: SECRET }
        const index = await openForTest({ url: front.url, username: 'kim', env })
        expect(await faultFrom(index.search(nearest))).toMatchObject({ code })
        expect(front.requests).toHaveLength(attempts)
      },
    )

    test('a write outlasts two failures', async () => {
      const failures = [503, 429]
      const front = await httpFront(urls[type], {
        answer: () => (failures.length > 0 ? { status: failures.pop(), body: '{}' } : undefined),
      })
      const index = await openForTest({ url: front.url })
      await index.upsert([passage('a')])
      expect(await entriesOf(index)).toMatchObject([{ stamp: 'first' }])
    })

    test.for(['<html>Sign in</html>', '{"ok":true}'])(
      'a reply of %s is neither an empty index nor a stored write',
      async (body) => {
        const { url } = await httpFront(urls[type], { answer: () => ({ status: 200, body }) })
        const index = await openForTest({ url })
        for (const call of [
          () => probe({ url }),
          () => index.search(nearest),
          () => index.upsert([passage('a')]),
        ]) {
          expect(await faultFrom(call())).toMatchObject({ code: 'INDEX_REJECTED' })
        }
      },
    )

    test('opening and empty calls send no request', async () => {
      const front = await httpFront(urls[type])
      const index = await openForTest({ url: front.url })
      await index.upsert([])
      await index.remove([])
      await entriesOf(index, [])
      expect(front.requests).toEqual([])
    })
  })
}
