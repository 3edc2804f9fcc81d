import { lengthOf, type Word } from '../text.ts'

const SPELLINGS = new Map(
  Object.entries({
    '``': '"',
    "''": '"',
    '`': "'",
    '-LRB-': '(',
    '-RRB-': ')',
    '-LSB-': '[',
    '-RSB-': ']',
    '-LCB-': '{',
    '-RCB-': '}'
  })
)
const HOLDS_TO_LEFT = /^([.,;:!?%)\]}]+|''|['’](s|re|ve|ll|d|m)?|n['’]t|-R[RSC]B-)$/i
const HOLDS_TO_RIGHT = /^([([{$]|``?|-L[RSC]B-)$/

/** Tokens as ordinary text, which is what encoders know and people read. `words[i]` is where token i went. */
export function detokenize(tokens: readonly string[]): { text: string; words: Word[] } {
  let [text, length, holds, inQuotes] = ['', 0, true, false]
  const words = tokens.map((token): Word => {
    // A straight quote opens and closes in turn.
    if (token === '"') inQuotes = !inQuotes
    const space = holds || HOLDS_TO_LEFT.test(token) || (token === '"' && !inQuotes) ? '' : ' '
    const form = SPELLINGS.get(token) ?? token.replaceAll('_', ' ')
    const start = length + space.length
    text += space + form
    length = start + lengthOf(form)
    holds = HOLDS_TO_RIGHT.test(token) || (token === '"' && inQuotes)
    return { form, span: [start, length] }
  })
  return { text, words }
}
