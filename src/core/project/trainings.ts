// Stores full trainings: their models, and what each learned from.
import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { writeWhole } from '../files.ts'
import type { Pos } from '../lexicon/lexicon.ts'
import { aligned, bytesOf } from '../nn/tensor.ts'
import type { Project } from './project.ts'

/** A model above this size goes into the folder beside the project. */
const LARGE_BYTES = 48e6

export interface Recipe {
  system: string
  options: Record<string, unknown>
  seed: number
  lastItem: number
  hasFolds: boolean
  /** Whether an item's part of speech narrows its candidates. */
  hasHints: boolean
  foldsBy: 'document' | 'sentence'
  /** Scores are divided by it, so that probabilities are right as often as they say. */
  temperature: number
  isReadyMade: boolean
  /** The parts of speech that it has learned. */
  parts: Pos[]
  /** Set if only these lemmas were trained, to have some ready early. */
  lemmas?: string[]
  /** Exported from another project. Nobody here knows what it learned from, so no retraining starts from it. */
  isForeign?: boolean
}

export interface Training extends Recipe {
  /** By item row. */
  learned: Map<number, { fold: number; fingerprint: number }>
}

export const weightsFolder = (file: string): string => `${file}-weights`

function weightsFile(project: Project, sha256: string): string {
  // The name comes from the project file, which may be a stranger's.
  if (!/^[0-9a-f]{64}$/.test(sha256)) throw new Error('The project names its weights wrongly.')
  return path.join(weightsFolder(project.file), `${sha256}.weights`)
}

/** `models` is by part. */
export function addTraining(
  project: Project,
  { learned, ...recipe }: Training,
  models: Map<number, Uint8Array>
): number {
  const triples = Float64Array.from([...learned].flatMap(([row, { fold, fingerprint }]) => [row, fold, fingerprint]))
  const { lastInsertRowid } = project
    .sql('INSERT INTO trainings (recipe, learned) VALUES (?, ?)')
    .run(JSON.stringify(recipe), bytesOf(triples))
  for (const [part, bytes] of models) {
    const [sha256, isLarge] = [hash('sha256', bytes), bytes.length > LARGE_BYTES && !recipe.isForeign]
    if (isLarge) writeWhole(weightsFile(project, sha256), bytes)
    project.sql('INSERT INTO models VALUES (?, ?, ?, ?)').run(lastInsertRowid, part, sha256, isLarge ? null : bytes)
  }
  return Number(lastInsertRowid)
}

export function trainingOf(project: Project, id: number): Training {
  const row = project
    .sql<{ recipe: string; learned: Buffer }>('SELECT recipe, learned FROM trainings WHERE id = ?')
    .get(id)!
  const triples = new Float64Array(aligned(row.learned))
  const learned: Training['learned'] = new Map()
  for (let at = 0; at < triples.length; at += 3)
    learned.set(triples[at]!, { fold: triples[at + 1]!, fingerprint: triples[at + 2]! })
  return { ...JSON.parse(row.recipe), learned }
}

export function storedModel(project: Project, training: number, part: number): Uint8Array | undefined {
  const row = project
    .sql<{ sha256: string; bytes: Buffer | null }>('SELECT sha256, bytes FROM models WHERE training = ? AND part = ?')
    .get(training, part)
  if (!row) return undefined
  const file = weightsFile(project, row.sha256)
  if (!row.bytes && !fs.existsSync(file))
    throw new Error(
      `This round's weights are missing. Copy the folder ${path.basename(weightsFolder(project.file))} along with the project.`
    )
  const bytes = row.bytes ?? fs.readFileSync(file)
  if (hash('sha256', bytes) !== row.sha256) throw new Error("This round's weights are damaged. Train again, in full.")
  return bytes
}

export function deleteUnusedTrainings(project: Project): void {
  const outside = () => new Set(project.sql<string>('SELECT sha256 FROM models WHERE bytes IS NULL').pluck().all())
  const before = outside()
  project.sql('DELETE FROM trainings WHERE id NOT IN (SELECT training FROM rounds WHERE training IS NOT NULL)').run()
  for (const sha256 of before.difference(outside())) fs.rmSync(weightsFile(project, sha256), { force: true })
}
