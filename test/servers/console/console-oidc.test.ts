import { expect, test } from 'vitest'
import { startIdentityProvider } from '../../server/identity-provider.js'
import { serveSite } from '../../support/server.js'
import { createSite } from '../../support/site.js'
import { expectText, useBrowser } from './browser.js'

const visit = useBrowser()

async function open(link: string, claims: object) {
  const provider = await startIdentityProvider()
  provider.signedIn = claims
  const oidc = { issuer: provider.issuer, audience: 'jeongbon', clientId: 'console' }
  const files = { 'pay.md': '---\nreaders: [hr]\n---\n\nThe bonus is 5 percent.' }
  const site = await createSite(files, { server: { oidc } })
  await site.sync()
  const { url } = await serveSite(site)
  return visit(url + link, { alsoReaches: provider.issuer })
}

test('signs in with a code and PKCE, and returns to the shared link', async () => {
  const page = await open('/#/?q=The+bonus', { name: 'Kim Minjun', groups: ['hr'] })
  await page.getByRole('button', { name: 'company account' }).click()
  await expectText(page.getByRole('article')).toContain('5 percent')
  await expectText(page.getByRole('banner')).toContain('Kim Minjun')
  expect(page.url()).toMatch(/\d\/#\/\?q\.id=\w+$/)

  await page.getByRole('button', { name: 'Sign out' }).click()
  await page.reload()
  await page.getByLabel('Access key').waitFor()
  expect(await page.content()).not.toContain('bonus')
})

test('says why a token is refused, and redeems no code that it did not ask for', async () => {
  const page = await open('/?code=planted&state=planted', { aud: 'another' })
  await expectText(page.getByRole('alert')).toBe(
    'Signing in with your company account failed. Try again.',
  )
  await page.getByRole('button', { name: 'company account' }).click()
  await expectText(page.getByRole('alert')).toContain('"aud"')
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0)
})
