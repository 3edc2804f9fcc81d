import type { Energy } from '../energy/carbon.ts'
import type { Entry } from '../lexicon/lexicon.ts'
import type { Device } from '../nn/devices.ts'
import { bytesOf } from '../nn/tensor.ts'
import type { Moment } from './items.ts'
import type { Project } from './project.ts'
import { deleteUnusedTrainings } from './trainings.ts'

export interface Round {
  id: number
  /** Null for another system's answers. */
  training: number | null
  kind: 'full' | 'retraining' | 'answers'
  /** A system's name, or the name given to the answers. */
  system: string
  options: Record<string, unknown>
  seed: number | null
  moment: Moment
  time: string
  seconds: number
  energy?: Energy
  device: Device | null
  /** How fast its model tags new text. */
  itemsPerSecond?: number
  /** The round that was active when this one was made. */
  previous: number | null
  /** How many items it learned from, how many of those were judged, and how many judged items it had to leave out. */
  counts: { learned: number; judged: number; leftOut: number }
  /** What the user should know of its predictions. */
  remark: string | null
  /** It was made because the encoder was out of reach, so the next training does not take over its system. */
  isStandIn?: boolean
}

/** One lemma's predictions. */
export interface Block extends Entry {
  fingerprint: number | null
  senses: string[]
  items: Int32Array
  /** [items, senses] */
  probabilities: Float32Array
}

export function rounds(project: Project): Round[] {
  const rows = project
    .sql<{ id: number; training: number | null; details: string }>('SELECT * FROM rounds ORDER BY id')
    .all()
  return rows.map(({ details, ...keys }) => ({ ...JSON.parse(details), ...keys }))
}

/** The newest of each system. Imported answers are apart from a system of ours that has their name. */
export function newestRounds(project: Project, preferred?: Round): Round[] {
  const all = preferred ? [...rounds(project), preferred] : rounds(project)
  return [...new Map(all.map((round) => [`${round.kind === 'answers'} ${round.system}`, round])).values()]
}

export function roundOf(project: Project, id: number): Round {
  const round = rounds(project).find((known) => known.id === id)
  if (!round) throw new Error(`The project has no round ${id}.`)
  return round
}

export function activeRound(project: Project): Round | undefined {
  const id = project.setting('activeRound')
  return id === null ? undefined : roundOf(project, id)
}

/** `blocks` are new predictions, or the ids of an earlier round's. */
export function addRound(
  project: Project,
  { training, ...details }: Omit<Round, 'id'>,
  blocks: (Block | number)[]
): Round {
  return project.write(() => {
    const id = Number(
      project.sql('INSERT INTO rounds (training, details) VALUES (?, ?)').run(training, JSON.stringify(details))
        .lastInsertRowid
    )
    const store = ({ fingerprint, lemma, pos, senses, items, probabilities }: Block) =>
      project
        .sql(
          'INSERT INTO predictions (training, fingerprint, lemma, pos, senses, items, probabilities) VALUES (?, ?, ?, ?, ?, ?, ?)'
        )
        .run(training, fingerprint, lemma, pos, JSON.stringify(senses), bytesOf(items), bytesOf(probabilities))
        .lastInsertRowid
    const link = project.sql('INSERT INTO round_predictions SELECT ?, id FROM predictions WHERE id = ?')
    for (const block of blocks) {
      if (link.run(id, typeof block === 'number' ? block : store(block)).changes === 0) {
        throw new Error('A round was deleted while this one was building on it. Train again.')
      }
    }
    return { id, training, ...details }
  })
}

/** The ids of a training's stored predictions, by fingerprint. */
export function storedBlocks(project: Project, training: number): Map<number, number> {
  return new Map(
    project.sql<[number, number]>('SELECT fingerprint, id FROM predictions WHERE training = ?').raw().all(training)
  )
}

export function activateRound(project: Project, id: number): void {
  project.write(() => project.set('activeRound', roundOf(project, id).id))
}

export function deleteRound(project: Project, id: number): void {
  project.write(() => {
    const snapshot = project
      .sql<string>('SELECT name FROM snapshots WHERE round = ?')
      .pluck()
      .get(roundOf(project, id).id)
    if (snapshot) throw new Error(`The snapshot "${snapshot}" needs round ${id}.`)
    project.sql('DELETE FROM rounds WHERE id = ?').run(id)
    project.sql('DELETE FROM predictions WHERE id NOT IN (SELECT predictions FROM round_predictions)').run()
    if (project.setting('activeRound') === id)
      project.set('activeRound', rounds(project).findLast(({ kind }) => kind !== 'answers')?.id ?? null)
  })
  deleteUnusedTrainings(project)
}
