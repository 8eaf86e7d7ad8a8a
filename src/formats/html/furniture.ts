import { children, descendants, type Element, textOf } from '../containers/xml.js'

const NOT_TEXT = new Set(
  `head title script style template noscript svg canvas iframe object video audio map nav menu
  dialog button select textarea datalist del rt rp xml`.split(/\s+/),
)
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all/i
const HIDDEN_CLASS =
  /^(?:hidden|hide|blind|d-none|sr-only|visually-hidden|headerlink|mw-editsection)$/
const FURNITURE_ROLE =
  /^(?:navigation|banner|contentinfo|complementary|search|dialog|menu(?:bar)?)$/
const FURNITURE_NAME =
  /^(?:(?:site|page|global|main|top)[-_]?)?(?:nav(?:bar|igation)?|menu|[glsf]nb|side-?bar|bread-?crumbs?(?:-section)?|pagination|skip[-_]?(?:nav|links?|menu)?|cookie[-_]?(?:banner|notice|consent|bar)?)$/
const OUTER_NAME = /^(?:(?:site|page|global)[-_]?)?(?:header|footer|aside)$/

/** The page's own content: its `main` if it has one, less what is hidden or on every page. */
export function contentOf(page: Element): Element {
  const toggles = new Set(togglesOf(page))
  const folds = new Set([...toggles].flatMap((toggle) => toggle.attributes['aria-controls'] || []))
  const isFold = (element: Element) =>
    toggles.has(element) || folds.has(element.attributes.id ?? '')
  const visible = pruned(page, (element) =>
    isHidden(element) && !isFold(element) ? [] : undefined,
  )
  const lengths = new Map<Element, number>()
  const lengthOf = (node: Element | string): number => {
    if (typeof node === 'string') return node.trim().length
    const length = lengths.get(node) ?? node.nodes.reduce((sum, inner) => sum + lengthOf(inner), 0)
    lengths.set(node, length)
    return length
  }
  const [main, ...others] = mainsOf(visible).filter(lengthOf)
  const root = main && others.length === 0 ? main : visible

  const withoutFurniture = (element: Element, isInContent: boolean): Element =>
    pruned(element, (inner) => {
      if (/^(?:article|section|table)$/.test(inner.name) && !isFurniture(inner)) {
        return [withoutFurniture(inner, true)]
      }
      const isOuter = !isInContent && (OUTER_NAME.test(inner.name) || hasName(inner, OUTER_NAME))
      if (!isOuter && !isFurniture(inner)) return undefined
      // A wrapper of most of the text may be named after what it also holds.
      if (/^(?:div|body|form)$/.test(inner.name) && lengthOf(inner) > lengthOf(root) * 0.7) {
        return undefined
      }
      const isLogo = (heading: Element) => descendants(heading, 'a').length > 0
      return descendants(inner, 'h1').filter((heading) => !isLogo(heading))
    })
  const content = withoutFurniture(root, root !== visible)
  const titles = descendants(content, 'h1').length > 0 ? [] : outerTitle(visible)
  return { ...content, nodes: [...titles, ...content.nodes] }
}

/** A page's title often stands in a header just outside its `main`. */
function outerTitle(page: Element): Element[] {
  return descendants(page, 'h1')
    .filter((heading) => descendants(heading, 'a').length === 0)
    .slice(-1)
}

/** A copy in which each element that `replace` answers for gives way to the answer. */
function pruned(element: Element, replace: (inner: Element) => Element[] | undefined): Element {
  const nodes = element.nodes.flatMap((node): Element['nodes'] =>
    typeof node === 'string' ? [node] : (replace(node) ?? [pruned(node, replace)]),
  )
  return { ...element, nodes }
}

function mainsOf(element: Element): Element[] {
  return children(element).flatMap((inner) =>
    inner.name === 'main' || inner.attributes.role === 'main' ? [inner] : mainsOf(inner),
  )
}

/** The questions of a list of folded answers are buttons that fill their headings. */
function togglesOf(element: Element): Element[] {
  if (!/^(?:h\d|dt)$/.test(element.name)) return children(element).flatMap(togglesOf)
  const [button] = descendants(element, 'button')
  return button && textOf(button).trim().length * 2 > textOf(element).trim().length ? [button] : []
}

function isHidden(element: Element): boolean {
  const { name, attributes } = element
  // The closed tabs and folds of a page are text that a click shows.
  const isFolded = attributes.role === 'tabpanel' || attributes.hidden === 'until-found'
  // Terms of service are often shown in a box that cannot be edited.
  const isTextBox = name === 'textarea' && attributes.readonly !== undefined
  if (NOT_TEXT.has(name) && !isTextBox) return true
  if (isFolded || name === 'body' || name === 'html') return false
  return (
    attributes.hidden !== undefined ||
    attributes['aria-hidden'] === 'true' ||
    HIDDEN_STYLE.test(attributes.style ?? '') ||
    hasName(element, HIDDEN_CLASS)
  )
}

function isFurniture(element: Element): boolean {
  if (/^(?:h\d|table|t[rdh]|section)$/.test(element.name)) return false
  return FURNITURE_ROLE.test(element.attributes.role ?? '') || hasName(element, FURNITURE_NAME)
}

function hasName({ attributes }: Element, pattern: RegExp): boolean {
  const names = `${attributes.id ?? ''} ${attributes.class ?? ''}`.toLowerCase().split(/\s+/)
  return names.some((name) => pattern.test(name))
}
