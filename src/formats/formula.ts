import { attribute, child, children, type Element, textOf } from './containers/xml.js'

/** A Word or PowerPoint equation on one line. Its letters alone would read 1/12 as 112. */
export function formulaText(element: Element | undefined): string {
  const part = (name: string) => grouped(formulaText(child(element, name)).trim())
  const marked = (mark: string, name: string) => part(name).replace(/^(?=.)/, mark)
  const sign = (name: string, usual: string) =>
    attribute(child(element, `${element?.name}Pr`, name), 'val') ?? usual

  switch (element?.name) {
    case 't':
      return textOf(element)
    case 'del':
      return ''
    case 'f':
      return ` ${part('num')}/${part('den')} `
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return `${formulaText(child(element, 'e'))}${marked('_', 'sub')}${marked('^', 'sup')} `
    case 'rad':
      return `${part('deg')}√${part('e')} `
    case 'nary':
      return `${sign('chr', '∫')}${marked('_', 'sub')}${marked('^', 'sup')} ${part('e')}`
    case 'd': {
      const inside = children(element, 'e').map((inner) => formulaText(inner).trim())
      return sign('begChr', '(') + inside.join(sign('sepChr', '|')) + sign('endChr', ')')
    }
    case 'eqArr':
    case 'm':
    case 'mr':
    case 'oMathPara':
      return children(element).map(formulaText).join(' ')
    default:
      return children(element).map(formulaText).join('')
  }
}

function grouped(text: string): string {
  return /^(?:[\p{L}\p{N}.,]*|\([^()]*\))$/u.test(text) ? text : `(${text})`
}
