import { asksForAmount } from '../../analysis/meaning/asked.js'
import { asksForValue, fitOf, valuesIn } from '../../analysis/meaning/values.js'
import { labelOf } from '../../formats/labels.js'
import type { Focus } from '../focus.js'
import { rangeFit } from '../structure/ranges.js'
import type { Choice } from './choices.js'
import type { Features } from './model.js'

const POINTS_ELSEWHERE =
  /(?:별 ?표|[」』]|기준표)[^.]{0,12}(?:따른|따라|같다|의한)|따로 정한|령으로 정한다\.$/
const PREAMBLE = /목적으로 한다|^(?:제\d+조 ?\()?(?:목적|적용 ?범위|시행일)|\b(?:purpose|scope)\b/i
/** A decree that fills in a detail of an act, where most questions are about the rule itself. */
const ELABORATES = /(?:^|\s)[법영] 제\d/
/** A paragraph that builds on another, which states the rule itself. */
const REFERS_BACK =
  /^[\s①-⑳]*(?:\S+[은는] )?제\d+[항조]|\b(?:under|in) (?:paragraph|clause|Article) \(?\d/
const PENALTY = /벌칙|과태료|양벌/
const STATEMENT = /[.다요음함됨임것]$|\d/

/** Whether a choice has the form, and the type of value, that the question asks for. */
export function formFeatures({ span, chunk }: Choice, { asked, amounts }: Focus): Features {
  const { kind, row } = span
  const askedCells = row?.cells.filter(({ isAsked }) => isAsked)
  const stated = askedCells?.map(({ column, text }) => `${column} ${text}`).join(' / ') ?? span.text
  const values = valuesIn(stated)
  const fit = Math.max(0, ...values.map((value) => fitOf(asked, value)))
  const [wantsValue, wantsAmount] = [asksForValue(asked), asksForAmount(asked)]
  const wantsList = asked.type === 'list' || asked.type === 'steps'
  const heading = chunk.headingPath.at(-1) ?? ''
  const range = row?.range ?? rangeFit(span.text, amounts)
  const isSupplement = labelOf(chunk.clause ?? '')?.kind === 'supplement'
  return {
    amountMissing: wantsAmount ? 1 - fit : 0,
    amountAbsent: Number(wantsAmount && fit < 0.5),
    nameMissing: wantsValue && !wantsAmount ? 1 - fit : 0,
    wantsAmount: Number(wantsAmount),
    wantsWhether: Number(asked.type === 'whether'),
    wantsList: Number(wantsList),
    hasAmount: Number(values.some((value) => asksForAmount(value) && value.type !== 'when')),
    isRow: Number(kind === 'row'),
    isFaq: Number(kind === 'faq'),
    isList: Number(kind === 'list'),
    isItem: Number(kind === 'sentence' && span.label !== ''),
    isAside: Number(kind === 'aside'),
    isNote: Number(span.piece.line.role === 'note'),
    isProviso: Number(kind === 'proviso'),
    provisoForWhether: Number(kind === 'proviso' && asked.type === 'whether'),
    listForList: Number(wantsList && (kind === 'list' || (!row && span.pieces.length > 3))),
    listForValue: Number(kind === 'list' && wantsValue),
    rowForValue: Number(kind === 'row' && wantsValue),
    rowLead: Math.max(-1, Math.min(1, row?.lead ?? 0)),
    rowUnnamed: Number(row !== undefined && Math.abs(row.lead) < 0.1),
    columnUnnamed: Number(row?.hasColumn === false),
    inRange: Number(range > 0),
    outOfRange: Number(range < 0 && row !== undefined),
    isFirst: Number(span.piece.offset === 0),
    length: Math.log1p(span.text.length) / 5,
    isFragment: Number(
      kind === 'sentence' && span.pieces.length === 1 && !STATEMENT.test(span.text),
    ),
    pointsElsewhere: Number(POINTS_ELSEWHERE.test(span.text)),
    isPreamble: Number(PREAMBLE.test(heading) || PREAMBLE.test(span.text) || isSupplement),
    elaborates: Number(ELABORATES.test(`${span.label} ${span.text}`.slice(0, 40))),
    refersBack: Number(REFERS_BACK.test(`${span.label} ${span.text}`.slice(0, 40))),
    isPenalty: Number(PENALTY.test(heading)),
  }
}
