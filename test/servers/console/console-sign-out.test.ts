import { expect, test } from 'vitest'
import { serveSite } from '../../support/server.js'
import { createSite } from '../../support/site.js'
import { enter, expectText, settled, useBrowser } from './browser.js'

const visit = useBrowser()

const QUESTIONS = ['Is pregnancy leave paid?', 'Is pregnancy leave long?']

/** Kim has asked twice, in a tab that Lee will use next. */
async function sharedTab({ isRemembered = false } = {}) {
  const site = await createSite({ 'leave.md': 'Leave is paid, and lasts 90 days.' })
  await site.sync()
  const server = await serveSite(site)
  const kim = await server.signIn({ principals: ['kim'], name: 'Kim' })
  const lee = await server.signIn({ principals: ['lee'], name: 'Lee' })
  const page = await visit(server.url)
  await page.getByLabel('Remember me').setChecked(isRemembered)
  await enter(page.getByLabel('Access key'), kim.key)
  for (const question of QUESTIONS) {
    await enter(page.getByRole('searchbox'), question)
    await expectText(page.getByRole('article')).toContain(question)
    await settled(page)
  }

  const sent: string[] = []
  page.on('request', (request) => {
    if (request.headers().authorization?.includes(lee.key)) sent.push(request.postData() ?? '')
  })
  async function expectNothingOfKim() {
    await settled(page)
    expect([page.url(), await page.content(), ...sent].join()).not.toContain('pregnancy')
  }
  async function signInAsLee() {
    await page.getByLabel('Access key').waitFor()
    await expectNothingOfKim()
    await enter(page.getByLabel('Access key'), lee.key)
    await expectText(page.locator('.who')).toBe('Lee')
    await expectNothingOfKim()
  }
  return { site, url: server.url, page, kim, signInAsLee, expectNothingOfKim }
}

const signOut = (page) => page.getByRole('button', { name: 'Sign out' }).click()

test('after a sign-out, Back shows nothing of the person before', async () => {
  const { page, signInAsLee, expectNothingOfKim } = await sharedTab()
  await page.goBack()
  await page.reload()
  await expectText(page.getByRole('article')).toContain(QUESTIONS[0])

  await signOut(page)
  await page.goBack()
  await signInAsLee()
  for (const move of ['goForward', 'goForward', 'goBack', 'reload']) {
    await page[move]()
    await expectNothingOfKim()
  }
})

test('nor does a page that Back loads anew', async () => {
  const { page, url, signInAsLee, expectNothingOfKim } = await sharedTab()
  await page.goto(`${url}/?again`)
  await signOut(page)
  await signInAsLee()
  for (const _ of QUESTIONS) {
    await page.goBack()
    await expectText(page.locator('.who')).toBe('Lee')
    await expectNothingOfKim()
  }
})

test('a revoked key takes its questions along', async () => {
  const { site, page, kim, signInAsLee, expectNothingOfKim } = await sharedTab()
  await site.jeongbon.keys.revoke(kim.id)
  await page.reload()
  await signInAsLee()
  await page.goBack()
  await expectNothingOfKim()
})

test.each([true, false])(
  'so does a sign-out in another tab (remembered: %s)',
  async (isRemembered) => {
    const { page, url, kim, signInAsLee, expectNothingOfKim } = await sharedTab({ isRemembered })
    const other = await page.context().newPage()
    await other.goto(url)
    if (!isRemembered) await enter(other.getByLabel('Access key'), kim.key)
    await signOut(other)
    await page.bringToFront()
    await signInAsLee()
    await page.goBack()
    await expectNothingOfKim()
  },
)

test("the browser's list of visited pages never gets a question, and links still work", async () => {
  const { page, url } = await sharedTab()
  const browser = await page.context().newCDPSession(page)
  const visited = async () => JSON.stringify(await browser.send('Page.getNavigationHistory'))
  await enter(
    page.getByRole('textbox', { name: 'Ask a follow-up' }),
    'And is pregnancy leave paid?',
  )
  await settled(page)
  await page.locator('.citations a, .suggestions a').last().click()
  await expectText(page.getByRole('dialog')).toContain('90 days')
  expect(await visited()).toContain('cite=')
  expect(await visited()).not.toContain('pregnancy')

  await page.goto(`${url}/#/?q=Is+adoption+leave+paid`)
  await expect.poll(() => page.getByRole('searchbox').inputValue()).toBe('Is adoption leave paid')
  expect(page.url()).not.toContain('adoption')
  await signOut(page)
  await page.getByLabel('Access key').waitFor()
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0)
})
