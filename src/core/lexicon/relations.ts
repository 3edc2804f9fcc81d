import type { Lexicon, Sense, Synset } from './lexicon.ts'

/** How a second sense stands to a first. A pair is named by the first of these that holds. */
export const KINSHIPS = ['sibling', 'hypernym', 'troponym', 'verb-group', 'lexicographer-file', 'unrelated'] as const
export type Kinship = (typeof KINSHIPS)[number]

export function related(lexicon: Lexicon, id: string, ...types: string[]): string[] {
  const relations = lexicon.synset(id)?.relations ?? []
  return [...new Set(relations.filter(({ type }) => types.includes(type)).map(({ synset }) => synset))]
}

export const hypernyms = (lexicon: Lexicon, id: string) => related(lexicon, id, 'hypernym', 'instance_hypernym')
export const hyponyms = (lexicon: Lexicon, id: string) => related(lexicon, id, 'hyponym', 'instance_hyponym')

export function siblings(lexicon: Lexicon, id: string): string[] {
  const family = hypernyms(lexicon, id).flatMap((parent) => hyponyms(lexicon, parent))
  return [...new Set(family)].filter((other) => other !== id)
}

/** The shortest way to all that `next` reaches, the start included. WordNet 3.0 holds a cycle, so none is visited twice. */
function reach(start: string, next: (id: string) => string[]): Map<string, string[]> {
  const paths = new Map([[start, [start]]])
  for (const [id, path] of paths)
    for (const other of next(id)) if (!paths.has(other)) paths.set(other, [...path, other])
  return paths
}

const ancestors = (lexicon: Lexicon, id: string) => reach(id, (at) => hypernyms(lexicon, at))
export const descendants = (lexicon: Lexicon, id: string) => reach(id, (at) => hyponyms(lexicon, at))

/** The synsets that verb-group pointers join to this one, itself included. */
export function verbGroup(lexicon: Lexicon, id: string): string[] {
  return lexicon.synset(id)?.pos === 'verb' ? [...reach(id, (at) => related(lexicon, at, 'similar')).keys()] : [id]
}

/** The shortest way from `a` up to a shared hypernym and down to `b`. Most pairs of verbs have none. */
export function pathBetween(lexicon: Lexicon, a: string, b: string): { path: string[]; shared: string } | undefined {
  const fromB = ancestors(lexicon, b)
  return [...ancestors(lexicon, a)]
    .filter(([id]) => fromB.has(id))
    .map(([shared, up]) => ({ shared, path: [...up, ...fromB.get(shared)!.toReversed().slice(1)] }))
    .toSorted((one, other) => one.path.length - other.path.length)[0]
}

const sameFile = (a?: Synset, b?: Synset) => Boolean(a?.file) && a?.file === b?.file

/** `hypernym` means that the second is the first's direct hypernym. */
export function kinship(lexicon: Lexicon, { synset: first }: Sense, { synset: second }: Sense): Kinship {
  const [aboveFirst, aboveSecond] = [hypernyms(lexicon, first), hypernyms(lexicon, second)]
  if (aboveFirst.some((parent) => aboveSecond.includes(parent))) return 'sibling'
  if (aboveFirst.includes(second)) return 'hypernym'
  if (aboveSecond.includes(first)) return 'troponym'
  if (verbGroup(lexicon, first).includes(second)) return 'verb-group'
  return sameFile(lexicon.synset(first), lexicon.synset(second)) ? 'lexicographer-file' : 'unrelated'
}
