import type { Grammar } from '../terms.js'

export interface Suffix {
  /** In NFD, without the vowel that `joint` stands for. */
  readonly letters: string
  /** 으 appears only after a consonant (받을, 쓸), and 어 merges with the stem (받아, 써). */
  readonly joint: '' | '으' | '어'
  readonly grammar: Grammar
  /** Marked `?` below: many nouns end in the same letters. */
  readonly weak: boolean
}

/** Looks suffixes up by the last letter of a word. */
function table(...groups: readonly [string, Grammar][]): (word: string) => readonly Suffix[] {
  const byLastLetter = new Map<string, Suffix[]>()
  const bareJoints: Suffix[] = []
  for (const [list, grammar] of groups) {
    for (const entry of list.split(/\s+/)) {
      const spelt = entry.replace('?', '').normalize('NFD')
      const joint = (['으', '어'] as const).find((v) => spelt.startsWith(v.normalize('NFD'))) ?? ''
      const letters = spelt.slice(joint ? 2 : 0)
      const suffix = { letters, joint, grammar, weak: entry.endsWith('?') } as const
      const key = letters.slice(-1)
      if (key) byLastLetter.set(key, [...(byLastLetter.get(key) ?? []), suffix])
      else bareJoints.push(suffix)
    }
  }
  return (word) => [
    ...(byLastLetter.get(word.slice(-1)) ?? []).filter(({ letters }) => word.endsWith(letters)),
    ...bareJoints,
  ]
}

const THING = ['것', '것은', '것이', '것을', '거', '게', '건', '걸']
const things = (ending: string) => THING.map((thing) => ending + thing).join(' ')
const CASE = [
  '때',
  '때는',
  '때에',
  '때에는',
  '때도',
  '땐',
  '경우',
  '경우에',
  '경우는',
  '경우에는',
  '경우에도',
]
const cases = (ending: string) => CASE.map((word) => ending + word).join(' ')

/** The last piece of a verb. */
export const endingsOf = table(
  [
    `나요 습니까 읍니까 습니다 읍니다 어요 에요 으세요 죠 지요 을까 을까요 은가요 는가요 는가 는지 는지요
     는지를 는지가 은지요 을런지 을지 을래 을래요 느냐 는건가요 는건가 는건지 는거죠 는거야 는거예요 는거에요 는거니 는거지
     은건가요 은건지 은거죠 은거야 은거예요 을거야 을건가요 을거예요 는지여부 나용 남요
     더라 더라고 던가 던가요 던지 더냐 을꺼야 을꺼예요 을거니 을거냐 을거지 을거죠 을겁니까 을건지 을건가 을는지 을지요 을지를
     으려나 으려나요 을까나 을래나 는겁니까 는거냐 는건데 는건데요 은겁니까 은거니 은거냐 은거지 은건가 은거에요 는지도 은지를 으냐
     느냐고 냐고 는감 는대 는대요 다고 는다고 다니 답니까 다던가 잖아 잖아요 어라 으십시오 으시오 으쇼 으셔 으셔요 네요 예요
     냐구 을가 음? 네? 다? 어? 지? 니? 나? 냐? 은가? 은지?`,
    { link: 'main' },
  ],
  [`은? ${things('은')}`, { link: 'modifier', aspect: 'done' }],
  [`던 ${things('던')}`, { link: 'modifier', aspect: 'done' }],
  ['어있는', { link: 'modifier', aspect: 'done' }],
  [`는? ${things('는')}`, { link: 'modifier', aspect: 'ongoing' }],
  [`을? ${things('을')}`, { link: 'modifier', aspect: 'coming' }],
  [
    `으면? 는다면 은다면 다면 을시 을시에 ${cases('을')} ${cases('는')} ${cases('은')}`,
    { link: 'if' },
  ],
  [
    '으려면 으려고 으려는데 으려고하는데 으려고할때 기위해 기위해서 기위해서는 고싶은데 고싶으면 고싶을때 고자 고자하는데 고자할때 기위한 으러 으려할때 으려고하면 으려는 을건데 을려면 을려고',
    { link: 'purpose' },
  ],
  ['는데 는데요 은데 은데요', { link: 'given' }],
  ['어도?', { link: 'even if' }],
  ['어서?', { link: 'because' }],
  ['고?', { link: 'and' }],
  ['거나 든가 든지', { link: 'or' }],
  ['기?', { link: 'noun' }],
  ['게?', { link: 'manner' }],
)

/** What stands between a verb's stem and its ending. */
export const auxiliariesOf = table(
  [
    '으시 겠 고있 고계시 어있 어져있 게되 는것이 을예정이 을계획이 을생각이 을것이 을것같 을거같 는것같 는거같 는편이 은편이 기로하 기로되 어보 어놓 어두',
    {},
  ],
  ['었 었었 으셨', { past: true }],
  ['을수있 을수가있 을수는있 을수도있 어도되 어도괜찮', { modal: 'can' }],
  ['을수없 을수가없 을수는없 지못하', { modal: 'can', negated: true }],
  ['어야하 어야되 어야만하', { modal: 'must' }],
  ['으면되', { modal: 'suffices' }],
  ['고싶', { modal: 'wants' }],
  ['지않 지는않 지아니하', { negated: true }],
)

/** Verbs that only make the noun before them a predicate. */
export const lightVerbsOf = table(
  ['하', { voice: 'do' }],
  ['되', { voice: 'become' }],
  ['있', { voice: 'exist' }],
  ['이', { voice: 'be' }],
  ['가능하', { modal: 'can' }],
  ['불가능하 불가하', { modal: 'can', negated: true }],
)

const stacked = (particles: string) =>
  particles.replace(/\S+/g, (particle) => {
    const bare = particle.replace('?', '')
    return `${particle} ${bare}는 ${bare}도 ${bare}의`
  })

export const particlesOf = table(
  ['은 는 께선 이란 란? 께서는', { role: 'topic' }],
  ['도?', { role: 'topic', mayBeWhole: true }],
  ['이 께서', { role: 'subject' }],
  ['가?', { role: 'subject', mayBeWhole: true }],
  ['을 를', { role: 'object' }],
  ['의?', { role: 'of' }],
  [`${stacked('에')} 엔 에다 에다가`, { role: 'at' }],
  [`${stacked('에서')} 에선`, { role: 'in or from' }],
  [stacked('으로 로?'), { role: 'towards' }],
  [stacked('에게 한테 께?'), { role: 'to' }],
  [stacked('부터 에서부터 으로부터 로부터 에게서 한테서'), { role: 'from' }],
  [`${stacked('까지')} 까진`, { role: 'until' }],
  [stacked('보다'), { role: 'than' }],
  [`${stacked('와? 과?')} 이랑 랑 하고`, { role: 'and' }],
  ['이나 나?', { role: 'or' }],
  ['만?', { limit: 'only' }],
  ['마다', { limit: 'each' }],
  [`시? 시에 시에는 시에도 시는? ${cases('')} ${cases('의')}`, { link: 'if' }],
  [
    '임? 이야 야? 예요 에요 죠 요? 니? 냐 더라 였더라 였지 였죠 이었지 이었더라 세요',
    { link: 'main' },
  ],
  ['가능 가능여부', { link: 'main', modal: 'can' }],
  ['불가능 불가', { link: 'main', modal: 'can', negated: true }],
)
