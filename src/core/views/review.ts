import { cached } from '../collections.ts'
import { type Entry, lemmasOf, PARTS_OF_SPEECH } from '../lexicon/lexicon.ts'
import { draftOf } from '../project/drafts.ts'
import type { Project } from '../project/project.ts'
import { neighboursOf } from '../project/texts.ts'
import { countSenses } from '../systems/mfs.ts'
import { quoteOf } from './concordance.ts'
import { contextOf } from './outcomes.ts'
import { labelOf } from './sense-info.ts'
import { annotatedSenses } from './senses.ts'

const useCounts = new WeakMap<object, Map<string, number>>()

/**
 * All that Review shows of an item. If it is blind, the gold, the prediction, colleagues' judgements, the senses' counts
 * and the source's own columns never leave this process.
 */
export function reviewItem(project: Project, row: number, annotator: string, wantsBlind: boolean) {
  const items = project.items()
  const item = items.at(row)
  const own = item.judgements.find((judgement) => judgement.annotator === annotator) ?? null
  const isBlind = wantsBlind || project.setting('task') !== null || (item.isAudited && item.status !== 'disputed')
  const predictions = isBlind ? undefined : contextOf(project, {}).predictions
  const list = items.of(item)
  const counts = cached(useCounts, list, () => countSenses(list.map(({ tag }) => ({ senses: tag }))))
  const answer = predictions?.answer(item) ?? []
  const others = item.judgements.filter((judgement) => judgement !== own)
  return {
    ...quoteOf(project, item),
    ...neighboursOf(project, item),
    isBlind,
    document: item.document.name,
    split: item.document.split,
    own,
    draft: draftOf(project, annotator, row) ?? null,
    round: answer.length > 0 ? predictions!.round.id : null,
    answer,
    gold: isBlind ? [] : item.gold,
    unresolved: isBlind ? [] : item.imported.unresolved,
    tag: isBlind ? (own?.senses ?? []) : item.tag,
    status: isBlind ? null : item.status,
    meta: isBlind ? {} : item.meta,
    others: isBlind
      ? []
      : others.map((judgement) => ({ ...judgement, labels: judgement.senses.map((id) => labelOf(items.lexicon, id)) })),
    candidates: annotatedSenses(project, item, item.sentenceKey).map((sense) => ({
      ...sense,
      uses: isBlind ? null : (counts.get(sense.id) ?? 0),
      probability: answer.length > 0 ? predictions!.probability(item, [sense.id]) : null
    }))
  }
}
export type ReviewItem = ReturnType<typeof reviewItem>

/** The lemmas that some words may stand for: all of them together first, then the first alone. */
export function lemmaChoices(project: Project, words: string[]): Entry[] {
  const phrases = [...new Set([words.join(' '), words.join(''), words[0] ?? ''])].filter(Boolean)
  return phrases.flatMap((phrase) =>
    PARTS_OF_SPEECH.flatMap((pos) => lemmasOf(project.lexicon, phrase, pos).map((lemma) => ({ lemma, pos })))
  )
}
