// Every item with its tag, in memory. Tags are never stored: they follow from the gold, the log and the rule.
import { type Entry, entryKey, type Lexicon, type Pos } from '../lexicon/lexicon.ts'
import type { Span } from '../text.ts'
import { type Logged, readLog } from './log.ts'
import type { Project } from './project.ts'
import { currentJudgements, isIndependent, latest, ofKind, settle, standing, type Status } from './settle.ts'
import type { Judgement, Meta, Rule, Split } from './types.ts'

export interface Document {
  id: number
  name: string
  dataset: string
  split: Split
}

/** A point in a project's history. Items and log only grow, so it brings back the tags of that time. */
export interface Moment {
  lastItem: number
  logPosition: number
  rule: Rule
}

/** What an import gave, shared between the items that have it in common. */
interface Imported extends Entry {
  /** The senses that the lexicon has for this lemma, in its order. */
  gold: readonly string[]
  unresolved: readonly string[]
}

/** An item without its text, which `texts.ts` fetches. It is replaced when it changes, never altered. */
export interface Item extends Entry {
  row: number
  sentence: number
  sentenceKey: number
  document: Document
  imported: Imported
  /** Empty once the lemma is changed. */
  gold: readonly string[]
  /** Set once the spans are changed. */
  spans: Span[] | undefined
  meta: Meta
  importedMeta: Meta
  log: readonly Logged[]
  judgements: readonly Judgement[]
  tag: readonly string[]
  /** The tag by the gold and independent judgements alone. */
  blindTag: readonly string[]
  status: Status
  isAudited: boolean
}

const NONE: readonly never[] = []

function withLog(item: Item, log: readonly Logged[], rule: Rule, lexicon: Lexicon): Item {
  const live = standing(log)
  const target = latest(ofKind(live, 'target'), log)
  const { lemma, pos } = target ?? item.imported
  const gold = entryKey({ lemma, pos }) === entryKey(item.imported) ? item.imported.gold : NONE
  const candidates = new Set(lexicon.candidates({ lemma, pos }).map(({ id }) => id))
  // A change of lemma ends the judgements that named the old one's senses, or that complained of it.
  const applies = ({ senses, flag, time }: Judgement) =>
    senses.every((sense) => candidates.has(sense)) && !(flag === 'wrong-lemma' && target && time <= target.time)
  const judgements = currentJudgements(log).filter(applies)
  const fields = [...Map.groupBy(ofKind(live, 'field'), ({ name }) => name)].map(([name, entries]) => [
    name,
    latest(entries, log)?.value ?? ''
  ])
  const meta = fields.length > 0 ? { ...item.importedMeta, ...Object.fromEntries(fields) } : item.importedMeta
  const blindTag = settle(gold, currentJudgements(log, isIndependent).filter(applies), rule).tag
  return {
    ...item,
    lemma,
    pos,
    gold,
    spans: target?.spans,
    meta,
    log,
    judgements,
    blindTag,
    ...settle(gold, judgements, rule)
  }
}

export function resolvedGold(lexicon: Lexicon, entry: Entry, written: readonly string[]): Imported {
  const gold = lexicon
    .candidates(entry)
    .map(({ id }) => id)
    .filter((id) => written.includes(id))
  return { lemma: entry.lemma, pos: entry.pos, gold, unresolved: written.filter((id) => !gold.includes(id)) }
}

type Row = [
  row: number,
  sentence: number,
  key: number,
  document: number,
  lemma: string,
  pos: Pos,
  gold: string,
  meta: string
]

export class Items {
  /** In the order of their rows, which count from 1 without gaps. */
  readonly all: Item[] = []
  /** By `entryKey`. A list is replaced whenever one of its items is, so what is computed from it can be kept with it. */
  readonly byEntry = new Map<string, readonly Item[]>()
  readonly documents = new Map<number, Document>()
  readonly lexicon: Lexicon
  readonly #project: Project
  readonly #rule: Rule
  #logPosition = 0

  constructor(project: Project, lexicon: Lexicon) {
    this.#project = project
    this.lexicon = lexicon
    this.#rule = project.setting('rule')
  }

  get moment(): Moment {
    return { lastItem: this.all.length, logPosition: this.#logPosition, rule: this.#rule }
  }

  at(row: number): Item {
    const item = this.all[row - 1]
    if (!item) throw new Error(`The project has no item in row ${row}.`)
    return item
  }

  of(entry: Entry): readonly Item[] {
    return this.byEntry.get(entryKey(entry)) ?? NONE
  }

  /** The lists of `byEntry` as they were. Those that have not changed since are the very same lists. */
  asOf({ lastItem, logPosition, rule }: Moment): Map<string, readonly Item[]> {
    const then = (item: Item) =>
      withLog(
        item,
        item.log.filter(({ position }) => position <= logPosition),
        rule,
        this.lexicon
      )
    const differs = (item: Item) =>
      item.log.length > 0 && (item.log.at(-1)!.position > logPosition || rule !== this.#rule)
    const lists = new Map(this.byEntry)
    const changed = this.all.filter((item) => item.row > lastItem || differs(item))
    regroup(lists, changed, changed.filter(({ row }) => row <= lastItem).map(then))
    return lists
  }

  refresh(): void {
    // The log is read first, so that every item it names is among those read next.
    const entries = readLog(this.#project, 'position > ?', this.#logPosition)
    const added = this.#readNewItems()
    regroup(this.byEntry, [], added)
    const logs = [...Map.groupBy(entries, ({ item }) => this.at(item))]
    const changed = logs.map(([item, own]) => withLog(item, [...item.log, ...own], this.#rule, this.lexicon))
    for (const item of changed) this.all[item.row - 1] = item
    regroup(
      this.byEntry,
      logs.map(([item]) => item),
      changed
    )
    this.#logPosition = entries.at(-1)?.position ?? this.#logPosition
  }

  #readNewItems(): Item[] {
    const known = this.all.length
    const last = this.#project.sql<number | null>('SELECT max(row) FROM items').pluck().get() ?? 0
    if (last === known) return []
    for (const document of this.#project
      .sql<Document>('SELECT * FROM documents WHERE id > ?')
      .all(this.documents.size)) {
      this.documents.set(document.id, document)
    }
    const audited = new Set(this.#project.sql<number>('SELECT value FROM audits, json_each(items)').pluck().all())
    const [golds, metas] = [new Map<string, Imported>(), new Map<string, Meta>()]
    const select = this.#project.sql<Row>(`
      SELECT row, sentence, key, document, lemma, pos, gold, meta
      FROM items JOIN sentences ON sentences.id = sentence WHERE row > ? AND row <= ? ORDER BY row`)
    for (let start = known; start < last; start += 20_000) {
      for (const [row, sentence, sentenceKey, document, lemma, pos, written, json] of select
        .raw()
        .all(start, Math.min(start + 20_000, last))) {
        const key = `${lemma}\t${pos}\t${written}`
        if (!golds.has(key)) golds.set(key, resolvedGold(this.lexicon, { lemma, pos }, JSON.parse(written)))
        if (!metas.has(json)) metas.set(json, JSON.parse(json))
        const [imported, meta] = [golds.get(key)!, metas.get(json)!]
        const { gold } = imported
        this.all.push({
          row,
          sentence,
          sentenceKey,
          document: this.documents.get(document)!,
          imported,
          lemma: imported.lemma,
          pos: imported.pos,
          gold,
          spans: undefined,
          meta,
          importedMeta: meta,
          log: NONE,
          judgements: NONE,
          tag: gold,
          blindTag: gold,
          status: gold.length > 0 ? 'gold' : 'untagged',
          isAudited: audited.has(row)
        })
      }
    }
    return this.all.slice(known)
  }
}

function regroup(lists: Map<string, readonly Item[]>, leaving: Item[], coming: Item[]): void {
  const [gone, come] = [new Set(leaving), Map.groupBy(coming, entryKey)]
  for (const key of new Set([...leaving.map(entryKey), ...come.keys()])) {
    const list = [...(lists.get(key) ?? []).filter((item) => !gone.has(item)), ...(come.get(key) ?? [])]
    if (list.length > 0)
      lists.set(
        key,
        list.toSorted((a, b) => a.row - b.row)
      )
    else lists.delete(key)
  }
}
