// The ways to cut a selection. A table groups by a facet, and a click on a row filters by it, so their counts agree.
import { binOf, creditOf } from '../analysis/scores.ts'
import { cached } from '../collections.ts'
import type { Lexicon } from '../lexicon/lexicon.ts'
import { type Kinship, kinship } from '../lexicon/relations.ts'
import { dotObjectOf } from '../lexicon/type-classes.ts'
import type { Context, Outcome } from './outcomes.ts'

export type Facet = (outcome: Outcome) => string | readonly string[]

export const isError = ({ tag, isAnswered, credit }: Outcome): boolean => tag.length > 0 && isAnswered && credit < 1

/** The answer's wrong sense, if it has one. */
export const predictedSense = ({ tag, answer }: Outcome): string =>
  answer.find((sense) => !tag.includes(sense)) ?? answer[0] ?? ''

/** An item with several senses is counted once: under the one that was predicted, else under its first. */
export function countedSense(outcome: Outcome): string {
  return outcome.credit === 1 ? outcome.answer[0]! : (outcome.tag[0] ?? '')
}

const kinships = new WeakMap<Lexicon, Map<string, Map<string, Kinship>>>()

/** By sense id, and remembered, because a few thousand pairs account for all errors. */
export function kinshipOf(lexicon: Lexicon, tag: string, predicted: string): Kinship {
  const all = cached(kinships, lexicon, () => new Map())
  const own = cached(all, tag, () => new Map())
  if (!own.has(predicted)) {
    const [first, second] = [lexicon.sense(tag), lexicon.sense(predicted)]
    own.set(predicted, first && second ? kinship(lexicon, first, second) : 'unrelated')
  }
  return own.get(predicted)!
}

export const SENSE_COUNTS: [most: number, name: string][] = [
  [1, '1'],
  [2, '2'],
  [4, '3–4'],
  [9, '5–9'],
  [19, '10–19'],
  [Infinity, '20 or more']
]

const FACETS: Record<string, (context: Context) => Facet> = {
  lemma:
    () =>
    ({ item }) =>
      item.lemma,
  pos:
    () =>
    ({ item }) =>
      item.pos,
  split:
    () =>
    ({ item }) =>
      item.document.split,
  document:
    () =>
    ({ item }) =>
      item.document.name,
  dataset:
    () =>
    ({ item }) =>
      item.document.dataset,
  'dot-object':
    ({ lexicon }) =>
    ({ item }) =>
      dotObjectOf(lexicon, item),
  frequency:
    () =>
    ({ frequency }) =>
      frequency,
  senses:
    () =>
    ({ candidates }) =>
      SENSE_COUNTS.find(([most]) => candidates <= most)![1],
  status:
    () =>
    ({ item }) =>
      item.status === 'untagged' && item.imported.unresolved.length > 0 ? ['untagged', 'unresolved'] : item.status,
  judged:
    () =>
    ({ item }) =>
      item.judgements.length > 0 ? 'yes' : 'no',
  flag:
    () =>
    ({ item }) =>
      item.judgements.flatMap(({ flag }) => flag ?? []),
  annotator:
    () =>
    ({ item }) =>
      item.judgements.map(({ annotator }) => annotator),
  sense:
    () =>
    ({ tag }) =>
      tag,
  tag: () => countedSense,
  predicted: () => predictedSense,
  confidence:
    () =>
    ({ probability }) =>
      String(binOf(probability)),
  result: () => (outcome) =>
    outcome.tag.length === 0 ? 'untagged' : !outcome.isAnswered ? 'unanswered' : isError(outcome) ? 'wrong' : 'right',
  kinship:
    ({ lexicon }) =>
    (outcome) =>
      isError(outcome) ? kinshipOf(lexicon, countedSense(outcome), predictedSense(outcome)) : '',
  change:
    ({ versus }) =>
    ({ item, tag, credit, isAnswered }) => {
      const before = versus?.answer(item) ?? []
      if (tag.length === 0 || !isAnswered || before.length === 0) return ''
      const gain = credit - creditOf(tag, before)
      return gain > 0 ? 'fixed' : gain < 0 ? 'broken' : 'same'
    }
}

const FIELD = 'field:'

const fieldText = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value)

/** `name` is one of the above, or `field:NAME` for a `meta` field. */
export function facetOf(name: string, context: Context): Facet {
  if (Object.hasOwn(FACETS, name)) return FACETS[name]!(context)
  if (!name.startsWith(FIELD))
    throw new Error(`There is no facet "${name}". Choose from ${Object.keys(FACETS).join(', ')} or ${FIELD}NAME.`)
  const field = name.slice(FIELD.length)
  return ({ item: { meta } }) => (Object.hasOwn(meta, field) ? fieldText(meta[field]) : '')
}

/** For a facet with one value per item. */
export function groupedBy(outcomes: readonly Outcome[], facet: Facet): Map<string, Outcome[]> {
  return Map.groupBy(outcomes, (outcome) => String(facet(outcome)))
}
