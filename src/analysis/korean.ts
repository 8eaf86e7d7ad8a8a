const ENDINGS = new Set(
  `으로부터 에서는 에게는 으로는 으로서 으로써 에서도 에서의 이라고 입니다 합니다 됩니다 하려면
  하나요 되나요 인가요 에서 에게 한테 으로 부터 까지 보다 에는 에도 이나 이란 이랑 이다 이며 이고
  한다 하는 하여 하고 하며 하면 하지 하기 하거나 하여야 하도록 해야 해서 해도 했다 된다 되는 되어 되면
  은 는 이 가 을 를 의 에 와 과 도 로 만 한 할 된 될`.split(/\s+/),
)
const ENDING_LENGTH_MAX = 4

/** After one syllable these are nearly always particles (돈을, 법에), unlike 휴가 or 제도. */
const SURE_PARTICLES = new Set(['을', '를', '은', '는', '에', '에서', '에는', '으로'])

export function isEnding(text: string): boolean {
  return ENDINGS.has(text)
}

/** Removes one particle or verb ending, the longest that leaves a word. */
export function stripEnding(word: string): string {
  for (let kept = Math.max(1, word.length - ENDING_LENGTH_MAX); kept < word.length; kept++) {
    if ((kept > 1 ? ENDINGS : SURE_PARTICLES).has(word.slice(kept))) return word.slice(0, kept)
  }
  return word
}
