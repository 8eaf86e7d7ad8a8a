import { describe, expect, test } from 'vitest'
import { fetchDocument } from '../../src/sync/scan/fetch-document.js'
import { as, createSite } from '../support/site.js'

const BODY = '# 급여\n\n임원 연봉은 2억 원이다.\n'
const page = (fields: string) => `---\ntitle: 급여\n${fields}\n---\n\n${BODY}`

async function outcomeOf(text: string | Buffer, fileName = 'pay.md', settings = {}) {
  const entry = {
    id: 'a',
    path: fileName,
    fileName,
    fields: {},
    read: async () => Buffer.from(text),
  }
  const { readers, error } = await fetchDocument(entry, { path: '.', ...settings }, undefined)
  return { readers, code: error?.code, said: error && `${error.message} ${error.hint}` }
}
const CLOSED = {
  readers: [[]],
  code: 'READERS_UNREADABLE',
  said: expect.stringMatching(/Write readers: \[/),
}
const OPEN = { readers: [], code: undefined }

describe('front matter', () => {
  test.each([
    ...['열람범위: [hr]', '공개범위: 인사팀', '열람 가능 부서: 인사팀', '권한: hr', '공개여부: N'],
    ...['보안등급: 대외비', '비공개: true', '구분: 대외비', '열람권환: hr', '공개 대상(그룹): hr'],
    ...['readres: [hr]', 'raeders: hr', 'readerss: [hr]', 'reders: [hr]', 'Reader Groups: [hr]'],
    ...[
      'allowed_groups: [hr]',
      'allowedUsers: [kim]',
      'acl: [hr]',
      'acl:',
      'acl: []',
      'access: hr',
    ],
    ...['visibility: private', 'visibility: [public, hr]', 'visible_to: hr', 'confidential: yes'],
    ...['public: false', 'classification: Highly Confidential', 'permissions: { read: [hr] }'],
    ...['metadata:\n  readers: [hr]', 'a:\n  - b:\n      acl: [hr]', 'security.readers: [hr]'],
    'readers: [staff]\nacl: [hr]',
  ])('%j closes the document', async (fields) => {
    expect(await outcomeOf(page(fields))).toMatchObject(CLOSED)
  })

  test.each([
    ...[
      'visibility: public',
      '공개범위: 전체 공개',
      '공개범위: 전 직원',
      '보안등급: 일반',
      '공개여부: Y',
    ],
    ...['private: false', '열람제한: 없음', 'acl: [everyone]', 'visibility:', 'public: true'],
    ...[
      'headers: [a]',
      'leader: 김',
      'render: false',
      'readme: a',
      'reading_time: 3',
      'reviewers: [a]',
    ],
    ...['audience: developers', 'classification: 규정', 'scope: hr', 'tags: [confidential]'],
    ...['공개일: 2025-01-01', '열람일: 2025-01-01', '조회수: 3', '적용범위: 정규직', '대상: 신입'],
    ...[
      'stats: { readers: 120 }',
      'access_date: 2025-01-01',
      'accessibility: AA',
      '권한위임: 팀장',
    ],
  ])('%j is plain metadata', async (fields) => {
    expect(await outcomeOf(page(fields))).toMatchObject(OPEN)
  })

  test.each(['visibility: private', '보안등급: 2급', 'acl: [hr, ceo]'])(
    '%j adds nothing to proper readers',
    async (fields) => {
      const outcome = await outcomeOf(page(`readers: [hr]\n${fields}`))
      expect(outcome).toMatchObject({ readers: [['hr']], code: undefined })
    },
  )

  test('a declared key is plain metadata, and a default restricts like any other', async () => {
    const fields = { ACL: 'list' }
    expect(await outcomeOf(page('acl: [hr]'), 'a.md', { fields })).toMatchObject(OPEN)
    const defaults = { '**': { visibility: 'private' } }
    expect(await outcomeOf(BODY, 'a.md', { defaults })).toMatchObject(CLOSED)
  })

  test('a byte that cannot be decoded does not hide it', async () => {
    const bytes = Buffer.concat([Buffer.from(page('acl: [hr]')), Buffer.of(0xff)])
    expect(await outcomeOf(bytes)).toMatchObject({ readers: [[]], code: 'FILE_NOT_TEXT' })
  })

  test('the message names the key, and what to write', async () => {
    const { said } = await outcomeOf(page('공개범위: 인사팀'))
    expect(said).toMatch(/^"공개범위" .* Write readers: \["인사팀"\] instead/)
  })
})

describe('front matter where none is read', () => {
  const block = '---\nreaders: [hr]\n---\n'
  test.each([
    ['a.md', `<!-- 작성: 김\n검토함 -->\n${block}${BODY}`],
    ['a.md', `# 급여\n\n${block}본문`],
    ['a.md', `# 급여\r\n---\r\ntitle: a\r\nacl:\r\n  - hr\r\n---\r\n본문`],
    ['a.md', `---\ntitle: a\n---\n${block}본문`],
    ['a.md', `<!-- 열람자: hr -->\n${BODY}`],
    ['a.md', `readers: hr\n\n${BODY}`],
    ['a.md', `+++\nvisibility = "private"\n+++\n${BODY}`],
    ['a.mdx', `import A from './a'\n{/* note */}\n${block}${BODY}`],
    ['a.txt', `급여 규정\n${block}본문`],
    ['a.html', `${block}<html><body><p>본문`],
    ['a.html', `<!DOCTYPE html>\n<!--\n${block}-->\n<p>본문`],
    ['a.htm', '<html><body><hr><p>열람자: hr</p><hr><p>본문'],
    ['a.html', '<head><meta content="hr" name="readers"></head><p>본문'],
  ])('%s with %j closes', async (name, text) => {
    expect(await outcomeOf(text, name)).toMatchObject(CLOSED)
  })

  test.each([
    ['a.md', `# 쓰는 법\n\n\`\`\`yaml\n${block}\`\`\`\n`],
    ['a.md', '# 전결\n\n---\n\n## 출장\n\n권한: 팀장\n'],
    ['a.md', '# Guide\n\nReaders: new employees\n'],
    ['a.md', '# a\n---\nvisibility: public\n---\n본문'],
    ['a.html', `<style><!--\nvisibility: hidden;\n--></style><pre>${block}</pre><p>본문`],
    ['a.html', '<meta name="robots" content="noindex"><p style="visibility: hidden">본문'],
  ])('%s with %j stays open', async (name, text) => {
    expect(await outcomeOf(text, name)).toMatchObject(OPEN)
  })
})

describe('in a sync', () => {
  const idsOf = ({ failures }) => failures.map(({ document }) => document).sort()

  test('an open document closes, is reported by every sync, and opens to proper readers', async () => {
    const site = await createSite({ 'pay.md': BODY })
    await site.sync()
    site.write({ 'pay.md': page('열람범위: [hr]') })
    for (const options of [{ dryRun: true }, {}, {}]) {
      expect(idsOf(await site.sync(options))).toEqual(['pay.md'])
    }
    expect(await site.documents('연봉', { reader: as('hr') })).toEqual([])
    site.write({ 'pay.md': page('readers: [hr]') })
    expect(idsOf(await site.sync())).toEqual([])
    expect(await site.documents('연봉', { reader: as('hr') })).toEqual(['pay.md'])
    expect(await site.documents('연봉', { reader: as('kim') })).toEqual([])
  })

  test('records and pushed documents close too', async () => {
    const lines = (more: object[]) =>
      more.map((fields, id) => JSON.stringify({ id, text: `연봉 ${id}`, ...fields })).join('\n')
    const site = await createSite({ 'a.jsonl': lines([{}, {}, {}, {}]) })
    await site.sync()
    site.write({
      'a.jsonl': lines([
        { acl: ['hr'] },
        { metadata: { 공개범위: '인사팀' } },
        { acl: 'hr', text: 1 },
        {},
      ]),
    })
    expect(idsOf(await site.sync())).toEqual(['0', '1', '2'])
    const metadata = { visibility: 'private' }
    expect(idsOf(await site.jeongbon.documents.put({ id: 'p', content: BODY, metadata }))).toEqual([
      'p',
    ])
    expect(await site.documents('연봉', { reader: as('kim') })).toEqual(['3'])
  })

  test('under a misspelt column, a document keeps the readers that it had, or closes', async () => {
    const files = { 'a.md': '연봉 가', 'b.md': '연봉 나', 'c.md': '연봉 다' }
    const site = await createSite({ ...files, 'm.csv': 'path,readers\na.md,hr\nb.md,\n' })
    const own = await site.open({ connectors: { rules: { path: site.root, manifest: 'm.csv' } } })
    await own.sync()
    site.write({ 'm.csv': 'path,raeders\na.md,hr\nb.md,hr\nc.md,hr\n' })
    expect(idsOf(await own.sync())).toEqual(['a.md', 'b.md', 'c.md'])
    expect((await own.documents('연봉', { reader: as('hr') })).sort()).toEqual(['a.md', 'b.md'])
    expect(await own.documents('연봉', { reader: as('kim') })).toEqual([])
  })
})
