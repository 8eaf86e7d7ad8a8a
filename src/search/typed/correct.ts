import type { ReadContext } from '../../documents/read-context.js'
import { JeongbonError } from '../../support/errors.js'
import { QUERY_CHARACTERS_MAX } from '../query.js'
import { mayBeInWrongMode } from './key-shapes.js'
import { vocabularyOf } from './vocabulary.js'

/** What a checked query was meant to be, if some of it was typed in the wrong keyboard mode. */
export async function correctionOf(
  context: ReadContext,
  query: string,
): Promise<string | undefined> {
  if (!context.generation || !mayBeInWrongMode(query)) return undefined
  const { correctKeyboardMode } = await import('./keyboard.js')
  try {
    const corrected = await correctKeyboardMode(query, vocabularyOf(context, context.generation))
    return corrected === query ? undefined : corrected.slice(0, QUERY_CHARACTERS_MAX).toWellFormed()
  } catch (error) {
    // The index is down. The search itself reports that, and may still have its other leg.
    if (error instanceof JeongbonError && !context.signal?.aborted) return undefined
    throw error
  }
}
