import type { Tuning } from '../../library/tune.js'
import { counted, table } from '../text.js'

export function describeTuning(tuning: Tuning): string {
  const { questions, unanswerable, tenant } = tuning
  const parts = [describeWeight(tuning), describeAbstention(tuning)]
  const settings = parts.flatMap(({ setting }) => setting ?? [])
  return [
    `${counted(questions, 'question')} with an answer and ${unanswerable} without, on the tenant "${tenant}".\n` +
      'Each tuned figure comes from questions that did not choose its value.',
    ...parts.map(({ text }) => text),
    settings.length > 0
      ? `To use what helps, put this in jeongbon.yaml:\n\n${settings.join('\n')}`
      : 'Keep the present settings: tuning does no better on held-out questions.',
  ].join('\n\n')
}

interface Part {
  readonly text: string
  readonly setting?: string | undefined
}

function describeWeight({ vectorWeight }: Tuning): Part {
  if (!vectorWeight) return { text: 'Without an embedder, there is no fusion weight to fit.' }
  const { current, tuned, gain } = vectorWeight
  const rows = table([
    ['', 'Vector weight', 'nDCG@10'],
    ['Now', String(current.value), current.ndcg10.mean.toFixed(3)],
    ['Tuned', String(tuned.value), tuned.ndcg10.mean.toFixed(3)],
  ])
  const interval = `${gain.low.toFixed(3)} to ${gain.high.toFixed(3)}`
  const isBetter = gain.mean > 0 && tuned.value !== current.value
  return {
    text: `${rows}\nThe gain is ${gain.mean.toFixed(3)} (95% interval ${interval}).`,
    setting: isBetter ? `search: { vectorWeight: ${tuned.value} }` : undefined,
  }
}

function describeAbstention({ abstain }: Tuning): Part {
  if (!abstain) {
    return { text: 'To fit when to abstain, add ten or more questions with "relevant": [].' }
  }
  const { signal, current, tuned, isBetter } = abstain
  const percent = (share: number): string => `${Math.round(share * 100)}%`
  const row = (name: string, { value, right, wrong, unanswerable }: typeof tuned): string[] => [
    name,
    String(value),
    percent(right),
    percent(wrong),
    percent(1 - unanswerable),
  ]
  return {
    text: table([
      ['', `Least ${signal}`, 'Right, of answerable', 'Wrong, of given', 'Silent, of unanswerable'],
      row('Now', current),
      row('Tuned', tuned),
    ]),
    setting: isBetter ? `answers: { abstain: { ${signal}: ${tuned.value} } }` : undefined,
  }
}
