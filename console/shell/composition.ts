/** What Safari reports for the Enter that ends a composition, after `compositionend`. */
const IME_KEY_CODE = 229

/** The Enter that completes a Hangul syllable submits no form. */
export function guardComposition(): void {
  let isComposing = false
  for (const type of ['compositionstart', 'compositionend', 'focusout']) {
    addEventListener(
      type,
      () => {
        isComposing = type === 'compositionstart'
      },
      true,
    )
  }
  addEventListener('keydown', (event) => {
    const isMidSyllable = isComposing || event.isComposing || event.keyCode === IME_KEY_CODE
    if (event.key === 'Enter' && isMidSyllable && event.target instanceof HTMLInputElement) {
      event.preventDefault()
    }
  })
}
