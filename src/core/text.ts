// Spans count code points everywhere. JavaScript's strings count UTF-16 units, so they are cut only through this file.

export type Span = [start: number, end: number]

const SURROGATE = /[\uD800-\uDFFF]/

let last = { text: '', points: [] as string[] }

/** The last text's are kept, since a sentence is cut once for each of its targets. */
function pointsOf(text: string): string[] {
  if (text !== last.text) last = { text, points: Array.from(text) }
  return last.points
}

export function lengthOf(text: string): number {
  return SURROGATE.test(text) ? pointsOf(text).length : text.length
}

export function sliceOf(text: string, start: number, end?: number): string {
  return SURROGATE.test(text) ? pointsOf(text).slice(start, end).join('') : text.slice(start, end)
}

/** The text in order, cut into the stretches inside and outside the spans. */
export function piecesOf(text: string, spans: readonly Span[]): { text: string; isTarget: boolean }[] {
  const cuts = [0, ...spans.flat()]
  return cuts
    .map((start, index) => ({ text: sliceOf(text, start, cuts[index + 1]), isTarget: index % 2 === 1 }))
    .filter((piece) => piece.text !== '')
}

export function formOf(text: string, spans: readonly Span[]): string {
  return spans.map(([start, end]) => sliceOf(text, start, end)).join(' ')
}

/** Keyword in context. The node of a split target takes in the words between its parts. */
export function aroundTarget(text: string, spans: readonly Span[]): { left: string; node: string; right: string } {
  const [start, end] = [spans[0]![0], spans.at(-1)![1]]
  return { left: sliceOf(text, 0, start), node: sliceOf(text, start, end), right: sliceOf(text, end) }
}

/** Sorted, and checked against the text. */
export function checkedSpans(text: string, spans: readonly Span[]): Span[] {
  const sorted = spans.toSorted((a, b) => a[0] - b[0])
  const length = lengthOf(text)
  if (sorted.length === 0) throw new Error('A target needs at least one span.')
  sorted.forEach(([start, end], index) => {
    if (start < 0 || start >= end || end > length) {
      throw new Error(`The span [${start}, ${end}] does not lie in a text of ${length} code points.`)
    }
    if (index > 0 && start < sorted[index - 1]![1]) throw new Error('The spans overlap.')
  })
  if (formOf(text, sorted).trim() === '') throw new Error('The spans hold only white space.')
  return sorted
}

export interface Word {
  form: string
  span: Span
}

/** The matches of a global pattern. By default, runs of letters and digits. */
export function wordsOf(text: string, pattern = /[\p{L}\p{N}\p{M}]+/gu): Word[] {
  let [unit, point] = [0, 0]
  return Array.from(text.matchAll(pattern), ({ 0: form, index }) => {
    const start = point + lengthOf(text.slice(unit, index))
    unit = index + form.length
    point = start + lengthOf(form)
    return { form, span: [start, point] }
  })
}

/** Joins spans that only a space or hyphen separates. */
export function joinedSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = []
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && start - last[1] <= 1) last[1] = end
    else joined.push([start, end])
  }
  return joined
}

export const spaced = (lemma: string): string => lemma.replaceAll('_', ' ')

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** Whether it is in a script that puts no space between words. */
export const isUnspaced = (text: string): boolean => /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(text)
