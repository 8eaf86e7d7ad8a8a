interface TextFormat {
  readonly name: 'markdown' | 'plain'
  /** Raise the version whenever the same bytes come to give other blocks. */
  readonly policy: string
}

export function textFormatOf(fileName: string): TextFormat | undefined {
  if (/\.(?:md|markdown|mdx)$/i.test(fileName)) return { name: 'markdown', policy: 'markdown/1' }
  if (/\.txt$/i.test(fileName)) return { name: 'plain', policy: 'plain/1' }
  return undefined
}
