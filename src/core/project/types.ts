import { z } from 'zod'
import { type Entry, PARTS_OF_SPEECH } from '../lexicon/lexicon.ts'
import type { Span } from '../text.ts'

export const SPLITS = ['train', 'dev', 'test'] as const
export type Split = (typeof SPLITS)[number]

export function parseSplit(name: string): Split {
  const plain = name.trim().toLowerCase()
  const split = /^(val|valid|validation|development)$/.test(plain)
    ? 'dev'
    : SPLITS.find((known) => known === plain.replace(/ing$/, ''))
  if (!split) throw new Error(`"${name}" is not a split. Use train, dev or test.`)
  return split
}

export const FLAGS = {
  'no-sense': 'No sense fits',
  context: 'Too little context',
  'wrong-lemma': 'Wrong lemma or part of speech',
  discuss: 'To discuss'
}
export type Flag = keyof typeof FLAGS

/** What settles an item: one judgement that nobody contradicts, several that agree, or an adjudicator's. */
export const RULES = ['one', 'several', 'adjudicator'] as const
export type Rule = (typeof RULES)[number]

export type Meta = Record<string, unknown>

export const Verdict = z.object({
  senses: z.array(z.string()).default([]),
  flag: z
    .enum(Object.keys(FLAGS) as Flag[])
    .nullable()
    .default(null),
  note: z.string().default(''),
  /** The round whose prediction was shown. */
  round: z.int().nullable().default(null),
  queue: z.string().nullable().default(null),
  blind: z.boolean().default(false),
  bulk: z.boolean().default(false),
  adjudicates: z.boolean().default(false)
})
export type Verdict = z.infer<typeof Verdict>

export const Stamp = z.object({
  /** A UUID. */
  id: z.string().min(1),
  supersedes: z.string().nullable().default(null),
  annotator: z.string().min(1),
  time: z.iso.datetime()
})
export type Stamp = z.infer<typeof Stamp>

export const Judgement = z
  .object({ ...Stamp.shape, ...Verdict.shape })
  .refine(({ senses, flag }) => senses.length > 0 !== (flag !== null), 'a judgement is either senses or a flag')
export type Judgement = z.infer<typeof Judgement>

export interface Target extends Entry {
  spans: Span[]
}

const Change = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('judgement'), ...Verdict.shape }),
  z.object({
    kind: z.literal('target'),
    lemma: z.string(),
    pos: z.enum(PARTS_OF_SPEECH),
    spans: z.array(z.tuple([z.int(), z.int()]))
  }),
  z.object({ kind: z.literal('field'), name: z.string(), value: z.string() }),
  z.object({ kind: z.literal('undo') })
])
/** What an entry of the log says. An `undo` cancels the entry that it supersedes, which may be another undo. */
export type Change = z.infer<typeof Change>

export const LogEntry = z.intersection(Stamp, Change)
export type LogEntry = Stamp & Change

export interface Prediction {
  sense: string
  probability: number
}

/** An item as files and the command line give it. */
export interface ItemRecord extends Target {
  id: string
  document: string
  dataset: string
  split: Split
  text: string
  meta: Meta
  gold: string[]
  tag: string[]
  judgements: Judgement[]
  prediction: Prediction | null
}
