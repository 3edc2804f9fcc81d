import type { Lexicon, Pos } from '../lexicon/lexicon.ts'
import type { ItemRecord, Judgement, Meta, Split } from '../project/types.ts'
import type { Span } from '../text.ts'
import type { ColumnChoice } from './columns.ts'
import type { Input } from '../input.ts'

export interface SourceItem {
  /** Where it stands in its source, such as `notes.jsonl, line 3`. */
  place: string
  id?: string
  spans: Span[]
  lemma: string
  pos?: Pos
  /** Set if no tagger and no source gave the part of speech. */
  isGuessed?: boolean
  /** Senses as the source writes them. */
  gold: string[]
  meta?: Meta
  judgements?: Judgement[]
}

export interface SourceSentence {
  text: string
  document?: string
  dataset?: string
  split?: Split
  /** True in a format that gives each sentence once with all its targets. The same words again are then a new sentence. */
  isWhole?: boolean
  items: SourceItem[]
}

export interface Reading {
  lexicon: Lexicon
  /** The parts of speech that are wanted. A reader may give others too. */
  pos: readonly Pos[]
  /** Counts something that the user should hear of. */
  note(remark: string, count?: number): void
  /** Reports a row that cannot be read. The reader goes on, so that the user hears of them all at once. */
  reject(error: Error): void
  /** The user's choice of a table's columns. */
  columns?: ColumnChoice
}

export type Sentences = AsyncIterable<SourceSentence> | Iterable<SourceSentence>

export interface Writing {
  lexicon: Lexicon
  /** The names of all `meta` fields, in their first order. */
  fields: string[]
  /** Counts something that the format could not carry. */
  note(remark: string, count?: number): void
}

export interface Format {
  description: string
  /** In lower case. The first is the one that an export gets. */
  extensions: string[]
  read?(input: Input, reading: Reading): Sentences
  write?(records: Iterable<ItemRecord>, writing: Writing): Iterable<string>
  /** A second file that belongs beside the first. */
  companion?: { nameFor(file: string): string; write(records: Iterable<ItemRecord>): Iterable<string> }
}

/** Runs `read`, and puts the place before the message of any error. */
export function at<T>(place: string, read: () => T): T {
  try {
    return read()
  } catch (cause) {
    throw new Error(`${place}: ${(cause as Error).message}`, { cause })
  }
}

/** What `read` gives, or nothing if it throws, in which case the row is rejected. */
export function readRow<T>(place: string, { reject }: Pick<Reading, 'reject'>, read: () => T): T[] {
  try {
    return [at(place, read)]
  } catch (error) {
    reject(error as Error)
    return []
  }
}
