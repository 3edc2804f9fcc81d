// One lemma: its senses, where they stand in the lexicon, and how they are used and confused.
import { descending } from 'd3'
import { sentenceKey } from '../fingerprint.ts'
import { type Entry, type Lexicon, type Sense, synsetOf } from '../lexicon/lexicon.ts'
import { hypernyms, siblings } from '../lexicon/relations.ts'
import type { Project } from '../project/project.ts'
import { senseNotes } from '../project/sense-notes.ts'
import { isHeldOut } from '../training/folds.ts'
import { confusionsOf, kinshipShares, suggestedMerges } from './confusions.ts'
import { evaluate } from './evaluate.ts'
import { countedSense, predictedSense } from './facets.ts'
import { outcomesOf, type Selection } from './outcomes.ts'
import { labelOf, type SenseLabel, type SynsetLabel, synsetLabel } from './sense-info.ts'

export interface SenseDetails extends SenseLabel {
  synset: string
  synonyms: string[]
  examples: string[]
  frames: string[]
  file: string | null
  hypernyms: SynsetLabel[]
}

/** `hidden` holds the keys of sentences that must not show as examples. */
export function detailsOf(lexicon: Lexicon, sense: Sense, hidden?: Set<number>): SenseDetails {
  const { lemmas, examples, file } = synsetOf(lexicon, sense)
  return {
    ...labelOf(lexicon, sense.id),
    synset: sense.synset,
    synonyms: lemmas.filter((lemma) => lemma !== sense.lemma),
    examples: examples.filter((example) => !hidden?.has(sentenceKey(example))),
    frames: sense.frames,
    file,
    hypernyms: hypernyms(lexicon, sense.synset).map((id) => synsetLabel(lexicon, id))
  }
}

/** A lemma's senses with the user's guideline and group for each. An example that is the item itself, or a held-out one, would give its answer away. */
export function annotatedSenses(project: Project, entry: Entry, ownSentence?: number) {
  const [{ lexicon }, notes] = [project, senseNotes(project)]
  const headOf = (id: string) => project.sql<string>('SELECT head FROM sense_groups WHERE sense = ?').pluck().get(id)
  const hidden = new Set(ownSentence === undefined ? [] : [ownSentence])
  for (const item of project.items().of(entry)) if (isHeldOut(item)) hidden.add(item.sentenceKey)
  const senses = lexicon.candidates(entry).map((sense) => ({
    ...detailsOf(lexicon, sense, hidden),
    note: notes.get(sense.id) ?? '',
    head: headOf(sense.id)
  }))
  return senses.map(({ head, ...sense }) => ({
    ...sense,
    group: senses.filter((other) => head && other.head === head).map(({ number }) => number)
  }))
}

export interface Branch extends SynsetLabel {
  /** Set if the synset is one of the lemma's senses. */
  sense: string | null
  /** How many hypernyms between it and its parent are left out. */
  skipped: number
  children: Branch[]
}

/** The senses under their hypernyms. Of the hypernyms further up, only those stay at which two senses' paths meet. */
export function hierarchyOf(lexicon: Lexicon, senses: readonly Sense[]): Branch[] {
  const own = new Map(senses.map(({ synset, id }) => [synset, id]))
  const children = new Map<string | undefined, string[]>()
  const placed = new Set<string>()
  for (const { synset } of senses) {
    const chain = new Set<string>()
    for (let id: string | undefined = synset; id !== undefined && !placed.has(id);) {
      placed.add(id)
      chain.add(id)
      // Following a hypernym that is already on this way up would close a cycle.
      const parent: string | undefined = hypernyms(lexicon, id).find((above) => !chain.has(above))
      children.set(parent, [...(children.get(parent) ?? []), id])
      id = parent
    }
  }
  const branch = (id: string, skipped = 0): Branch => {
    const below = children.get(id) ?? []
    if (!own.has(id) && below.length === 1 && !own.has(below[0]!)) return branch(below[0]!, skipped + 1)
    return {
      ...synsetLabel(lexicon, id),
      sense: own.get(id) ?? null,
      skipped,
      children: below.map((child) => branch(child))
    }
  }
  return (children.get(undefined) ?? []).map((id) => branch(id))
}

const SIBLINGS_SHOWN = 8

export function lemmaView(project: Project, selection: Selection & Entry) {
  const { lexicon } = project
  const candidates = lexicon.candidates(selection)
  const outcomes = outcomesOf(project, selection)
  const confusions = confusionsOf(lexicon, outcomes)
  const [tagged, predicted] = [Map.groupBy(outcomes, countedSense), Map.groupBy(outcomes, predictedSense)]
  const senses = annotatedSenses(project, selection).map((sense) => {
    const family = siblings(lexicon, sense.synset).map((id) => ({
      ...synsetLabel(lexicon, id),
      number: candidates.find(({ synset }) => synset === id)?.number ?? null
    }))
    const own = tagged.get(sense.id) ?? []
    return {
      ...sense,
      uses: own.length,
      right: own.filter(({ credit }) => credit === 1).length,
      predictions: predicted.get(sense.id)?.length ?? 0,
      siblingCount: family.length,
      siblings: family
        .toSorted((a, b) => descending(Number(a.number !== null), Number(b.number !== null)))
        .slice(0, SIBLINGS_SHOWN)
    }
  })
  return {
    items: outcomes.length,
    score: evaluate(project, selection, outcomes),
    senses,
    hierarchy: hierarchyOf(lexicon, candidates),
    hierarchyInUse: hierarchyOf(
      lexicon,
      candidates.filter(({ id }) => tagged.has(id) || predicted.has(id))
    ),
    confusions,
    kinships: kinshipShares(lexicon, confusions),
    merges: suggestedMerges(confusions, outcomes)
  }
}
export type LemmaView = ReturnType<typeof lemmaView>
