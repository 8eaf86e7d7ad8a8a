/** Whether text starts as a web page does, or as a piece of one. */
export function looksLikeHtml(headText: string): boolean {
  return /^\s*<(?:\?xml|!--|!doctype html|(?:html|head|body|meta|title|link|script|style|div|center|form|table)[\s>])/i.test(
    headText,
  )
}
