import { normaliseQuestion } from '../analysis/normalise.js'
import { sha256 } from '../identity/hash.js'

export function questionKeyOf(question: string): string {
  return sha256(normaliseQuestion(question))
}
