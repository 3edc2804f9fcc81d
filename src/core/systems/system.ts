import type { z } from 'zod'
import type { Entry } from '../lexicon/lexicon.ts'
import type { Span } from '../text.ts'
import type { Workshop } from './workshop.ts'

/** All that a system may know of an item. */
export interface Use extends Entry {
  text: string
  spans: Span[]
  /** Equal for the uses in one document. Text that is tagged as a stream has none, so that shards agree. */
  document?: number
}

export interface TaggedUse extends Use {
  /** Every one of them is right. */
  senses: string[]
}

export interface Model {
  /** For each use, a score per candidate in the lexicon's order. A softmax makes them probabilities. */
  score(uses: Use[]): Promise<Float32Array[]>
  /** A model that has also learned these uses, and is this one for every other lemma. */
  refit?(lessons: TaggedUse[]): Promise<Model>
  /** The unit vectors that the model compares, if it works that way. */
  space?: {
    uses(uses: Use[]): Promise<Float32Array[]>
    senses(entry: Entry): Promise<Float32Array[]>
  }
  save(): Uint8Array
}

export interface ReadyMade {
  bytes: Uint8Array
  temperature: number
  hasLearned(sentenceKey: number, entry: Entry): boolean
}

export interface System<Options = Record<string, unknown>> {
  description: string
  /** The work that it is built after, with the F1 that its authors' own system has on Raganato's ALL. */
  paper?: { authors: string; all?: number; verbs?: number }
  /** Its fields become options of `train` and of the window's form. */
  options: z.ZodType<Options> & Pick<z.ZodObject, 'shape'>
  /** For a forecast on 2 cores: seconds per thousand items to fit one model, to encode them for the first time, and to score them. */
  pace?: { fit: number; encode?: number; score?: number }
  /** Whether its models have `refit`. */
  refits?: boolean
  /** Whether folds would take too long. It then has none, and predicts only what it did not learn. */
  isCostly?: boolean
  /** A system whose newest model it goes on from, if that learned from the same tags with the same encoder and seed. */
  startsFrom?: string
  /** Settles what the options leave open, such as the encoder's revision, so that they mean the same next year. */
  pin?(options: Options, workshop: Workshop): Promise<Options>
  /** Does the work that the folds share, for all the uses that will be learned or scored. */
  prepare?(uses: Use[], options: Options, workshop: Workshop): Promise<void>
  /** A shipped model to go on from, if there is one for these options and lemmas. */
  readyMade?(entries: Entry[], options: Options, workshop: Workshop): ReadyMade | undefined
  /** Gives what `load` reads, so that a model is the same before and after it is stored. */
  fit(training: Fitting, options: Options, workshop: Workshop): Promise<Uint8Array>
  load(bytes: Uint8Array, options: Options, workshop: Workshop): Promise<Model>
}

export interface Fitting {
  uses: TaggedUse[]
  /** The lemmas of all the training uses, also of those that this fold leaves out. With no such uses, the project's. */
  entries: Entry[]
  /** For a costly system to choose its checkpoint on: the dev items, else some documents that `uses` leaves out. */
  validation: TaggedUse[]
  /** The model of the system that `startsFrom` names, if the project has one that fits. */
  start?: Uint8Array
  seed: number
  /** What to call this work in reports of progress. */
  stage: string
}
