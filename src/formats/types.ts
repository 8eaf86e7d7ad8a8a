interface Located {
  /** The page, slide or sheet on which the block starts, counted from 1. */
  readonly page?: number
}

/** A format's output: readable text in reading order, without markup. */
export type Block = Located &
  (
    | { readonly kind: 'heading'; readonly level: number; readonly text: string }
    /** A `list` block has one item a line, each with its marker. */
    | { readonly kind: 'paragraph' | 'list' | 'code'; readonly text: string }
    /** Merged cells are repeated in each row and column that they span. `header` may be empty. */
    | {
        readonly kind: 'table'
        readonly header: readonly string[]
        readonly rows: readonly (readonly string[])[]
      }
  )

export interface ParsedDocument {
  readonly blocks: readonly Block[]
  /** A title that the file states outside its text, such as HTML's `<title>`. */
  readonly title?: string
}

/** A block's place in canonical text. Offsets count UTF-16 code units. */
export interface Span extends Located {
  readonly kind: Block['kind']
  readonly start: number
  readonly end: number
  /** Headings only. */
  readonly level?: number
  /** Tables only: where the header line ends, if there is one. */
  readonly headerEnd?: number
}

/** What a revision stores: enough to chunk it again without the parser. */
export interface Content {
  /** Canonical text: the blocks, with a blank line between them. */
  readonly text: string
  readonly spans: readonly Span[]
}
