const WORDS = new Set(
  `어떻게 어떤 어떠한 어느 어디 어디서 어디에 어디로 언제 언제까지 언제부터 얼마 얼마나 왜 누가 누구 몇
  무엇 무엇을 무엇이 무슨 뭐 뭐가 뭘 뭔가요 뭐예요 뭐야 혹시 좀 제가 저는 저희 우리 내가 나는 그냥
  알려줘 알려주세요 알려 주세요 설명해주세요 설명해 궁금합니다 궁금해요
  수 것 거 게 건 때 및 등 그 이 저 또는 대한 대해 대하여 관한 관하여 있는 하는 하면 해야 해도
  a an the and or of to in on at by for from with as is are was were be been am do does did can
  could should would will may i me my we our you your its this that these those there
  how what when where which who whom why please tell about if have has had`.split(/\s+/),
)

/** A whole word that only makes a sentence a question: 되나요, 있습니까, 무엇인가요. */
const QUESTION =
  /^(?:무엇|얼마|언제|누구|어디|며칠)?(?:[하되있없인한된할될합됩입해돼]|있는|있을|있습|하는|되는|건)?(?:나요|가요|까요|니까|지요|요|가|지|죠|예요)$/

const QUESTION_ENDING =
  /(?<=[가-힣]{2})(?:[하되]나요|[인한]가요|[할될일]까요|[합됩입습]니까|나요|[은는]데요?|[어아해에예]요)$/

/** Whether a folded word of a query, punctuation aside, says nothing about its subject. */
export function isStopWord(word: string): boolean {
  const bare = word.replace(/[?!.,]/g, '')
  return WORDS.has(bare) || QUESTION.test(bare)
}

/** 가능한가요? → 가능. Documents seldom ask, so the ending would pass for a rare, telling term. */
export function withoutQuestionEnding(word: string): string {
  return word.replace(/[?!.,]{1,3}$/, '').replace(QUESTION_ENDING, '')
}
