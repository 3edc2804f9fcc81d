// Phrases that the window, the command line and the report share.
import type { Energy } from './energy/carbon.ts'
import type { Kinship } from './lexicon/relations.ts'
import type { Provider } from './nn/session.ts'
import type { ImportReport } from './project/import.ts'
import type { Round } from './project/rounds.ts'
import type { Rule } from './project/types.ts'
import { counted, spaced } from './text.ts'
import type { QueueName } from './views/queues.ts'

export const decimal = (value: number | null | undefined, digits = 1): string =>
  typeof value === 'number' && Number.isFinite(value) ? value.toFixed(digits) : '–'

export const signed = (value: number): string => `${value < -0.005 ? '−' : '+'}${Math.abs(value).toFixed(2)}`

export const between = (interval: readonly [number, number] | null, digits = 1): string =>
  interval ? `${decimal(interval[0], digits)} to ${decimal(interval[1], digits)}` : '–'

export const pValue = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`)

export const senseName = ({ lemma, number }: { lemma: string; number: number }): string =>
  number > 0 ? `${spaced(lemma)} ${number}` : lemma

export const roundName = ({ id, system, kind }: Pick<Round, 'id' | 'system' | 'kind'>): string =>
  `round ${id} (${system}${kind === 'answers' ? ', imported answers' : ''})`

export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

const rough = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 2 })

export const energyUsed = ({ kwh, measured }: Energy): string => `${measured ? '' : '≈ '}${rough(1000 * kwh)} Wh`

export function energyLine({ kwh, measured, source, co2eKg, co2eKgBounds: [lower, upper] }: Energy): string {
  const how = measured ? `measured by ${source.toUpperCase()}` : 'estimated from processor time'
  return `${rough(1000 * kwh)} Wh, ${how}; ${rough(1000 * co2eKg)} g CO₂e (${rough(1000 * lower)} to ${rough(1000 * upper)})`
}

export const KINSHIP_NAMES: Record<Kinship, string> = {
  sibling: 'sibling',
  hypernym: 'hypernym',
  troponym: 'troponym',
  'verb-group': 'verb group',
  'lexicographer-file': 'same lexicographer file',
  unrelated: 'unrelated'
}

export const DEVICE_NAMES: Record<Provider, string> = {
  cuda: 'CUDA',
  dml: 'DirectML',
  coreml: 'CoreML',
  webgpu: 'WebGPU',
  cpu: 'CPU'
}

export const QUEUE_DESCRIPTIONS: Record<QueueName, string> = {
  suspects: 'Tags that are probably wrong',
  errors: 'Where the model and the tag differ, surest first',
  unsure: 'Untagged items from which the model would learn most',
  random: 'Any item, in a fixed random order',
  audit: 'The samples drawn for audits, to be judged blind',
  disputed: 'Items that wait for an adjudicator',
  flagged: 'Items that were flagged',
  all: 'Every item, in the order of the corpus'
}

export const RULE_NAMES: Record<Rule, string> = {
  one: 'one judgement that nobody contradicts',
  several: 'two or more judgements that agree',
  adjudicator: "an adjudicator's judgement"
}

export function leftOutRemark({ counts }: Round): string | null {
  return counts.leftOut > 0
    ? `It left out ${counted(counts.leftOut, 'judgement')}, since dev, test and audit sentences never train.`
    : null
}

/** A line for each thing that was counted. */
export function countLines(counts: Record<string, number>, lead = ''): string[] {
  return Object.entries(counts).map(
    ([what, count]) => `${(lead + what).replace(/^./, (first) => first.toUpperCase())}: ${count.toLocaleString('en')}.`
  )
}

/** After the line that tells what was added. */
export function importLines({ unresolved, reasons, notes, unreadable }: ImportReport): string[] {
  const gold: Record<string, number> =
    unresolved > 0 ? { 'with gold that the lexicon lacks, kept as unresolved': unresolved } : {}
  return [...countLines({ ...gold, ...notes }), ...countLines(reasons, 'skipped '), ...unreadable]
}

export const namesLine = ({ added, known }: { added: number; known: number }): string =>
  `Added ${counted(added, 'name')}, and left ${known} that the lexicon has already.`

export const sizeOnDisk = (bytes: number): string =>
  bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`

/** Swedish writes dates as ISO does. */
export const localTime = (time: string): string => new Date(time).toLocaleString('sv').slice(0, 16)

export const backupReason = ({ format }: { format: number | null }): string =>
  format === null ? '' : `before the upgrade from format ${format}`
