import sax from 'sax'
import { LIMITS } from '../limits.ts'
import { type Input, textOf } from '../input.ts'

export interface Element {
  name: string
  attributes: Record<string, string | undefined>
  children: Element[]
  /** Its own text, without that of its children. */
  text: string
  parent?: Element
  line: number
}

/**
 * Streams the elements that have one of `names`, each with all that is inside it. No entity but XML's own is expanded.
 * `lenient` reads SGML as well, and puts names in lower case.
 */
export async function* elementsOf(input: Input, names: string[], { lenient = false } = {}): AsyncGenerator<Element> {
  const parser = sax.parser(!lenient, { lowercase: true })
  const finished: Element[] = []
  let open: Element | undefined
  let [depth, wantedDepth, inside, seen] = [0, 0, 0, false]
  const fail = (cause: string) => {
    throw new Error(`${input.name}, line ${parser.line + 1}: ${cause}`)
  }
  const append = (text: string) => {
    if (wantedDepth > 0 && (open!.text += text).length > LIMITS.lineCharacters) fail('the element holds too much text.')
  }
  Object.assign(parser, {
    onerror: (error: Error) =>
      fail(`this is not well-formed XML (${error.message.split('\n')[0]!.replace(/\.$/, '')}).`),
    ontext: append,
    oncdata: append,
    onopentag({ name, attributes }: sax.Tag) {
      if (++depth > LIMITS.nesting) fail(`elements are nested more than ${LIMITS.nesting} deep.`)
      const element = { name, attributes, children: [], text: '', parent: open, line: parser.line + 1 }
      inside = wantedDepth > 0 ? inside + 1 : 0
      if (inside > LIMITS.elements) fail(`an element holds more than ${LIMITS.elements.toLocaleString('en')} others.`)
      if (wantedDepth > 0) open!.children.push(element)
      else if (names.includes(name.replace(/^.*:/, ''))) wantedDepth = depth
      open = element
      seen = true
    },
    onclosetag() {
      if (depth-- === wantedDepth) {
        finished.push(open!)
        wantedDepth = 0
      }
      open = open!.parent
    }
  })
  for await (const chunk of textOf(input)) {
    parser.write(chunk)
    yield* finished.splice(0)
  }
  if (depth > 0) fail('the file ends in the middle of an element.')
  if (!seen) fail('this is not XML.')
}

export function ancestor(element: Element, name: string): Element | undefined {
  return element.parent && (element.parent.name === name ? element.parent : ancestor(element.parent, name))
}

export function escapeXml(text: string): string {
  // XML 1.0 has no way to write most control characters.
  return text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[^\P{Cc}\t\n\r]/gu, ' ')
}

export const childrenNamed = (element: Element, name: string): Element[] =>
  element.children.filter((child) => child.name === name)
