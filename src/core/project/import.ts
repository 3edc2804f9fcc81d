// An import reads and checks all of its sources first, and then writes them in one transaction.
import { cached, tally } from '../collections.ts'
import type { ColumnChoice } from '../formats/columns.ts'
import { readRow, type Reading, type SourceItem, type SourceSentence } from '../formats/format.ts'
import type { Source } from '../formats/sources.ts'
import type { Job } from '../job.ts'
import { type Entry, type Lexicon, normalLemma, PARTS_OF_SPEECH, type Pos } from '../lexicon/lexicon.ts'
import { posOfLabel, requireSense, resolveLabel } from '../lexicon/sense-labels.ts'
import { LIMITS } from '../limits.ts'
import { checkedSpans, spaced } from '../text.ts'
import { addItems, contentId, digest, type NewItem, type NewSentence } from './add-items.ts'
import { resolvedGold } from './items.ts'
import type { Project } from './project.ts'
import type { Split, Target } from './types.ts'

export interface Narrowing {
  pos: readonly Pos[]
  lemma?: string
}

export interface ImportOptions extends Narrowing {
  split?: Split
  /** Goes before every id and document name. */
  prefix?: string
  columns?: ColumnChoice
  /** Skips the rows that cannot be read, where otherwise they stop the import. */
  skipUnreadable?: boolean
}

export interface ImportReport {
  added: number
  skipped: number
  /** Added items with a gold sense that the lexicon lacks. */
  unresolved: number
  /** Why items were skipped, with how many for each reason. */
  reasons: Record<string, number>
  notes: Record<string, number>
  /** The first rows that could not be read, each with its line and cause. */
  unreadable: string[]
}

/** The item's own part of speech, else its gold's, else the one wanted that its lemma has. */
function posOf(lexicon: Lexicon, item: SourceItem, lemma: string, wanted: readonly Pos[]): Pos {
  const given = item.pos ?? item.gold.map((label) => posOfLabel(lexicon, label)).find(Boolean)
  if (given) return given
  const possible = PARTS_OF_SPEECH.filter((pos) => lexicon.candidates({ lemma, pos }).length > 0)
  const [pos, other] = possible.filter((known) => wanted.includes(known))
  if (other) throw new Error(`"${spaced(lemma)}" can be ${pos} or ${other}. Give its part of speech.`)
  return pos ?? possible[0] ?? wanted[0]!
}

/** The item with its lemma, spans and gold in their stored form, or the reason to skip it. */
export function checkedItem(
  lexicon: Lexicon,
  text: string,
  item: SourceItem,
  narrowing: Narrowing
): (Target & { gold: string[] }) | string {
  if (text.length > LIMITS.sentenceCharacters)
    throw new Error(`the sentence is longer than ${LIMITS.sentenceCharacters.toLocaleString('en')} characters.`)
  const lemma = normalLemma(item.lemma)
  const entry: Entry = { lemma, pos: posOf(lexicon, item, lemma, narrowing.pos) }
  if (!narrowing.pos.includes(entry.pos))
    return `${entry.pos === 'other' ? 'other parts of speech' : `${entry.pos}s`}, which were not asked for`
  if (narrowing.lemma && lemma !== normalLemma(narrowing.lemma)) return 'other lemmas'
  const gold = item.gold
    .map((label) => resolveLabel(lexicon, entry, label))
    .map((sense) => (typeof sense === 'string' ? sense : sense.id))
  return { ...entry, spans: checkedSpans(text, item.spans), gold: [...new Set(gold)] }
}

const UNREADABLE = 'rows that could not be read'
const REPORTED_ROWS = 100

function refusal([first, ...others]: string[]): Error {
  const shown = [first, ...others.slice(0, 4)].join(' ')
  const more =
    others.length > 4
      ? ` ${others.length + 1 < REPORTED_ROWS ? others.length - 4 : 'Many'} more rows cannot be read.`
      : ''
  return new Error(`${shown}${more} Nothing was imported.`)
}

export async function importSources(
  project: Project,
  sources: Source[],
  options: ImportOptions,
  job: Job
): Promise<ImportReport> {
  const { lexicon } = project
  const { prefix = '' } = options
  const [reasons, notes]: Record<string, number>[] = [{}, {}]
  const [skip, note] = [tally(reasons!), tally(notes!)]
  const unreadable: string[] = []
  const reject = ({ message }: Error) => {
    skip(UNREADABLE)
    if (unreadable.length < REPORTED_ROWS) unreadable.push(message)
    else if (!options.skipUnreadable) throw refusal(unreadable)
  }
  const reading: Reading = { lexicon, pos: options.pos, columns: options.columns, note, reject }
  const staged: NewSentence[] = []
  // Rows that have no id and differ only in gold or meta are all kept, and numbered.
  const variants = new Map<string, Map<string, number>>()
  let count = 0

  function stage(sentence: SourceSentence, item: SourceItem): NewItem[] {
    const checked = checkedItem(lexicon, sentence.text, item, options)
    if (typeof checked === 'string') return (skip(checked), [])
    const meta = JSON.stringify(item.meta ?? {})
    let { id } = item
    if (id === undefined) {
      id = contentId(sentence.document, sentence.text, checked)
      const seen = cached(variants, id, () => new Map())
      const variant = `${checked.gold.toSorted()} ${meta} ${sentence.isWhole ? staged.length : ''}`
      if (!seen.has(variant)) seen.set(variant, seen.size + 1)
      if (seen.get(variant)! > 1) id += `-${seen.get(variant)}`
    }
    const log = (item.judgements ?? []).map((judgement) => {
      const senses = judgement.senses.map((label) => requireSense(lexicon, checked, label).id)
      return { kind: 'judgement' as const, ...judgement, senses }
    })
    return [{ ...checked, id: prefix + id, place: item.place, meta, log }]
  }

  for (const source of sources) {
    let isEmpty = true
    for await (const sentence of source.read(reading, job)) {
      isEmpty &&= sentence.items.length === 0
      const split = options.split ?? sentence.split ?? source.split
      const document = prefix + (sentence.document ?? `s-${digest(sentence.text, split ?? 'train')}`)
      const items = sentence.items.flatMap((item) => readRow(item.place, reading, () => stage(sentence, item)).flat())
      if ((count += items.length) > LIMITS.itemsPerImport)
        throw new Error(
          `One import takes ${LIMITS.itemsPerImport.toLocaleString('en')} items at most. Import in parts.`
        )
      const isWhole = Boolean(sentence.isWhole && sentence.document)
      if (items.length > 0 || isWhole)
        staged.push({ text: sentence.text, document, dataset: sentence.dataset ?? source.name, split, isWhole, items })
      await job.progress(`Reading ${source.name}`, count)
    }
    if (unreadable.length > 0 && !options.skipUnreadable) throw refusal(unreadable)
    if (isEmpty) throw new Error(`${source.name} holds no items.`)
  }

  await job.progress('Saving')
  const used = new Set(staged.filter(({ items }) => items.length > 0).map(({ document }) => document))
  const kept = staged.filter(({ document }) => used.has(document))
  const added = project.write(() => addItems(project, sources.map(({ name }) => name).join(', '), kept))
  skip('items that the project has already', added.known)
  note('sentences that stand more than once in the project', added.duplicates)
  note('judgements brought in', added.entries)
  note(
    'with a lemma that the lexicon lacks',
    added.items.filter((item) => lexicon.candidates(item).length === 0).length
  )
  const unresolved = added.items.filter((item) => resolvedGold(lexicon, item, item.gold).unresolved.length > 0).length
  return {
    added: added.items.length,
    skipped: Object.values(reasons!).reduce((a, b) => a + b, 0),
    unresolved,
    reasons: reasons!,
    notes: notes!,
    unreadable
  }
}
