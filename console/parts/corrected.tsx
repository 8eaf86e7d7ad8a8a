import type { VNode } from 'preact'
import { t } from '../shell/words.js'

/** What a question was read as, if it was typed in the wrong keyboard mode. */
export function Corrected({ to }: { to: string | undefined }): VNode | null {
  if (!to) return null
  return (
    <p class="muted">
      {t('한/영 전환을 바로잡아 찾았습니다: ', 'Read in the other keyboard mode: ')}
      <strong>{to}</strong>
    </p>
  )
}
