import { VERB_MARK, type WordReading } from '../terms.js'

/** `‹` and `›` in a pattern stand for the start and the end of a word. */
function pattern(...parts: string[]): RegExp {
  const source = parts.join('|').replaceAll('‹', '(?<![가-힣])').replaceAll('›', '(?![가-힣])')
  return new RegExp(source, 'g')
}

const PLEASE =
  '(?:줘(?:요|라|봐요?)?|줄래요?|다오|달라고?|봐(?:요|라|봐|바| ?줘요?| ?줄래요?| ?주세요)?|보(?:세요|아라|거라|렴|게|시오|십시오|실래요|겠니)|볼래요?|' +
  '주(?:라|렴|게나?|오|거라|세요|십시오|시오|시죠|시게|실래요|겠니|겠나|겠어요?|시겠어요|시겠습니까|시겠나요|시길 ?바랍니다|시기 ?바랍니다|시?면 ?(?:좋겠|고맙겠|감사하겠)[가-힣]+)|' +
  '(?:줄|주실) ?수 ?있(?:을까요?|니|어|겠니|겠어요?)|주실 ?수 ?있(?:나요|으세요|습니까|어요|으신가요|으실까요))'
const REQUESTS = [
  `(?:알려|말해|말씀해|가르쳐|설명해|안내해|찾아|보여|불러|나열해|골라|확인해|얘기해|이야기해|대답해|답해|답변해|알아|검색해|조회해|체크해|정리해|읊어|일러|짚어) ?(?:좀 ?)?${PLEASE}`,
  '(?<=[가-힣]{2} ?)해 ?(?:줘요?|주세요|주십시오)',
  '궁금(?:해요?|합니다|한데요?|하네요?|하다|하구나|하군요?|해서요)|(?:알고|알아보고|여쭙고|묻고) ?싶(?:어요?|습니다|은데요?|다|네요?|구나)|알 ?수 ?있을까요?',
  '(?<=[는은인한된일할될을]지[를가]? ?)(?:알 ?수 ?있[가-힣]+|아(?:냐|니|나요?|는가|시는가|시죠)|알고 ?[있계][가-힣]+|기억 ?(?:나|하|해)[가-힣]*|(?:물어|여쭤) ?봐도 ?[되돼될][가-힣]*|(?:확인하|보)고 ?싶[가-힣]+|모르겠[가-힣]+|말해|말하(?:세요|시오|라))',
  '‹(?:아시나요|아세요|아십니까|아시는지요)|(?<=지 )(?:알아요?|아니|알고 ?(?:있나요|있어|계신가요))',
  '(?:문의|질문) ?(?:드립니다|드려요|합니다)|(?:안내|설명|답변|확인) ?부탁 ?(?:드립니다|드려요|합니다|해요)',
].join('|')
const PARTIES = ['제가|저는|내가|나는', '(?:우리|저희) ?회사(?:는|의)?']
const COURTESIES =
  '혹시|좀|그럼|그러면|저기요?|여보세요|안녕하세요|감사합니다|실례지만|죄송하지만|얘야|도대체|' +
  `정확히|자세히|상세히|만약에?|${PARTIES.join('|')}`
const BECOMES =
  '(?:되나요|돼요?|됩니까|되죠|되지요?|되니|되냐|되나|되더라|되시나요|되십니까|되는지요?|될까요?|되세요|되는 ?(?:건가요|거야|거죠))'
const DOES =
  '(?:하나요?|해요?|합니까|하죠|하지요?|하니|하냐|할까요?|하는지요?|하는 ?(?:거야|거죠|건가요|거니))'
const KIN = '어머니|아버지|엄마|아빠|할머니|할아버지|삼촌|이모|고모|언니|오빠|누나|형'
const NATIVE_NUMBERS = ['한', '두', '세', '네', '다섯', '여섯']

/** Politeness goes first, and then spellings and set phrases become one form. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [pattern(`‹(?:나|저)(?:한테|에게) (?=.*(?:알려|말해|말씀해|가르쳐|설명해) ?${PLEASE})`), ''],
  [pattern(`(?:에 ?(?:대해|관해)서? ?)?(?:좀 ?)?(?:${REQUESTS})(?= ?(?:[.,?!~]|$))`), ''],
  [pattern(`(?<![^ ,.])(?:${COURTESIES})(?![^ ,.?!])`, '^야(?=[ ,])'), ''],
  [pattern('~+(?= *$)', '[ㅠㅜㅎㅋ^]{2,}', '(?:‹|(?<=\\d[조항]))제 ?(?=\\d)'), ''],
  [pattern(`^(?:[가-힣]{1,4}님|${KIN}|여보|자기야|얘들아|여러분), ?(?!${KIN}|[가-힣]+님)`), ''],
  [pattern('(?<=[가-힣]{2}|‹지)좀›'), ''],
  [/ {2,}/g, ' '],
  [pattern('‹(?:저번|지난번?) ?(?=[주달]|학기)'), '지난'],
  [
    pattern(
      '‹(이번|다음) (?=[주달](?![가-힣]{5})(?:[말에은는이가와과랑의도로중야니인입였하동]|›))',
    ),
    '$1',
  ],
  [pattern('‹다음 ?(?:해|[년연]도)(?![가-힣]{3})'), '내년'],
  [pattern('‹(?:몇 ?년 )?몇 ?월 ?(?:며칠|몇 ?일)'), '언제'],
  [pattern('(?<=[가-힣]{2}[은는면])요(?=[.?]*$)'), ''],
  [pattern('‹아님›'), '아니면'],
  [pattern('‹(?:어느|어떤|무슨) ?(?:시기|시점|때)(?=[가에]?›)'), '언제'],
  [pattern('‹어딜까'), '어디일까'],
  [pattern('‹뭘까'), '무엇일까'],
  [pattern('(?<=언제|어디|얼마|몇 [가-힣]{1,2}) ?(?:쯤|즈음)'), ''],
  [pattern('(?<=\\d) ?(?:%|프로›)'), '퍼센트'],
  [/(?<=\d ?)달(?!러)/g, '개월'],
  [/(?<=\d ?[만천억])(?=원)/g, ' '],
  [/며칠|몇일/g, ' 몇 일'],
  [pattern('‹몇(?=[가-힣])'), '몇 '],
  [/몇 번/g, '몇 회'],
  [pattern('‹어느 ?정도(?:로|나)?'), '얼마'],
  [pattern('(?<=몇 [일회개명통]|얼마)(?:이나|나|까지| ?정도)›'), ''],
  [pattern('‹(?:누가){1,2}'), '누구가'],
  [pattern('‹누구누구'), '누구'],
  [pattern('‹누군(?=지|가요)'), '누구인'],
  [pattern('‹언젠(?=지|가요|데)'), '언제인'],
  [pattern('‹(?:어느|어떤|무슨) ?(?:날짜|날이?)(?=[가에]?›|인지|인가|야|예요)'), '언제'],
  [pattern('‹(?:어느|어떤) ?(?:시간|시각)(?=에?›)'), '몇 시'],
  [pattern('‹어디서'), '어디에서'],
  [pattern('‹(?:어딜|어디다가?)›'), '어디에'],
  [pattern('‹어딘(?=지|가요)'), '어디인'],
  [pattern('‹(?:어느|어떤) ?곳'), '어디'],
  [pattern('‹(?:뭘|무얼)›'), '무엇을'],
  [pattern('‹(?:뭔|(?:어떤|어느) ?건)(?=가|지|데)'), '무엇인'],
  [pattern('‹뭡니까'), '무엇입니까'],
  [pattern('‹(?:어떤|어느) ?(?:게|걸)›'), '무엇'],
  [pattern('‹(?:어떤|어느) ?것'), '무엇'],
  [pattern('‹(?:어떤|어느) ?거(?!래|[리절부주])', '‹뭐뭐'), '뭐'],
  [pattern('(?<=뭐|언제|어디|얼마|누구)(?=[지니냐]›|세요)'), '이'],
  [pattern('‹(?:어떤|무슨) ?(?:방식|방법|식)으로›'), '어떻게'],
  [
    pattern(
      '‹(?:(?:어떤|무슨) ?(?:이유|까닭|계기)(?:으?로|에서| 때문에)|뭐 ?때문에|어째서|어쩌다가?)›',
    ),
    '왜',
  ],
  [
    pattern(
      '‹(?:어떻게|무엇을|뭘) ?(?:해야|하면) (?=.*(?:수 ?있|[되돼될됩]))(?![하되돼될됩해할합])',
    ),
    '어떻게 ',
  ],
  [pattern('‹(?:어떤|어느|무슨) ?(?:사람|분)들?(?=[이은을]?›)'), '누구'],
  [pattern('‹누구이›'), '누구가'],
  [pattern('‹누구을›'), '누구를'],
  [pattern('‹어케›'), '어떻게'],
  [
    pattern(`(?:려면|고 ?싶(?:은데|으면),?) 어떻게 ?(?:해야 ?|하면 ?)?(?:${DOES}|${BECOMES})›`),
    '는 방법',
  ],
  [
    pattern(
      `(?<![면도우때시] ?)‹(?:어떻게 ?${BECOMES}|어때요?|어떻습니까|어떤가요?|어떤지요?|어떠[니냐]|어떻[니냐지죠]|어떠한가요?|어떨까요?|어떨지|어떠세요)›`,
    ),
    '',
  ],
  [pattern('(?<=는 )법(?=[은을이]?›)'), '방법'],
  [/(?<=[가-힣])(?=방법)/g, ' '],
  [pattern('(?<=는) (?=지›)', '(?<=[가-힣] )(?:목록|리스트)[은는이가을를]?(?=[ .?]*$)'), ''],
]

/** 날씨가 어떤가요? 서울은. */
const AFTERTHOUGHT =
  /^([^.?]+(?:[.?] [^.?]+)?[.?]) ([^.?]*[은는의을를](?=[.?]?$)|[^.?]*[^요까니야지어아줘다오래나냐죠해돼데봐.?](?=\.?$))[.?]?$/

/** Expects lower case. */
export function inPlainWording(text: string): string {
  const counted = text
    .replace(AFTERTHOUGHT, '$2 $1')
    .replace(COUNTED, (word) => `${NATIVE_NUMBERS.indexOf(word.trim()) + 1}`)
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), counted)
}

const PARTY_PATTERNS = PARTIES.map((party) => pattern(`‹(?:${party})›`))

/** The asker and the company, which plain wording leaves out, as far as the text names them. */
export function partiesIn(text: string): string[] {
  return PARTY_PATTERNS.filter((party) => text.search(party) >= 0).map(({ source }) => source)
}

const COUNTED = pattern(`‹(?:${NATIVE_NUMBERS.join('|')}) ?(?=달|번|시간|명)`)

/**
 * The only words that may stand for one another: each line's first for any of the rest. Words that
 * rules tell apart (임금 and 수당, 폐기 and 삭제) must stay out.
 */
const SYNONYMS = `사용 쓰다 이용; 제출 내다; 납부 내다; 지급 주다; 변경 바꾸다; 삭제 지우다; 발송 보내다 전송 발신;
  수신 받다; 발생 생기다; 조절 조정; 선호 좋아하다; 구매 구입; 급여 월급; 메일 이메일; 비밀번호 비번 암호 패스워드;
  일정 스케줄 스케쥴; 작년 지난해; 올해 금년; 가장 제일; 함께 같이; 지금 현재; 종류 유형; 날짜 일자 날; 생일 생신;
  어머니 어머님 엄마; 아버지 아버님 아빠; 휴대폰 핸드폰 휴대전화; 신입사원 신입직원`

const STANDS_FOR = new Map<string, WordReading[]>([
  [`나오${VERB_MARK}`, [{ stem: '지급', voice: 'become' }]],
])
for (const line of SYNONYMS.split(';')) {
  const [stem = '', ...words] = line.trim().split(' ')
  for (const word of words) {
    const reading: WordReading = word.endsWith('다') ? { stem, voice: 'do' } : { stem }
    const key = word.replace(/다$/, VERB_MARK)
    STANDS_FOR.set(key, [...(STANDS_FOR.get(key) ?? []), reading])
  }
}

export function withSynonyms(readings: readonly WordReading[]): readonly WordReading[] {
  if (!readings.some(({ stem }) => STANDS_FOR.has(stem))) return readings
  return readings.flatMap((reading) => [
    reading,
    ...(STANDS_FOR.get(reading.stem) ?? []).map((synonym) => ({ ...reading, ...synonym })),
  ])
}
