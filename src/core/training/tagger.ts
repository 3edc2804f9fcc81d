// A model for text outside any project: a round's, or the ready-made one.
import type { Pos } from '../lexicon/lexicon.ts'
import { copyLexicon } from '../project/own-lexicon.ts'
import { Project } from '../project/project.ts'
import { addRound, type Round } from '../project/rounds.ts'
import { addTraining, trainingOf } from '../project/trainings.ts'
import { DEFAULT_SYSTEM, parseOptions, systemNamed } from '../systems/index.ts'
import type { Use } from '../systems/system.ts'
import type { Workshop } from '../systems/workshop.ts'
import { toProbabilities } from '../systems/probabilities.ts'
import { FINAL } from './folds.ts'
import { RoundModel } from './stored-models.ts'

export interface Tagger {
  /** The parts of speech that it was trained on. */
  parts: readonly Pos[]
  /** Per use, over its candidates. */
  probabilities(uses: Use[]): Promise<Float32Array[]>
}

async function readyMadeModel(workshop: Workshop) {
  const system = systemNamed(DEFAULT_SYSTEM)
  const options = await system.pin!(parseOptions(DEFAULT_SYSTEM, {}), workshop)
  const readyMade = system.readyMade!([], options, workshop)
  if (!readyMade) throw new Error('There is no ready-made model for this lexicon. Train one first.')
  return {
    model: await system.load(readyMade.bytes, options, workshop),
    temperature: readyMade.temperature,
    parts: ['verb'] as const
  }
}

async function roundModel(workshop: Workshop, project: Project, round: Round) {
  const stored = await RoundModel.open(project, round, workshop)
  return { model: await stored.asIn(round), ...stored.training }
}

export async function openTagger(workshop: Workshop, from?: { project: Project; round: Round }): Promise<Tagger> {
  const { model, temperature, parts } = await (from
    ? roundModel(workshop, from.project, from.round)
    : readyMadeModel(workshop))
  return {
    parts,
    probabilities: async (uses) => (await model.score(uses)).map((scores) => toProbabilities(scores, temperature))
  }
}

/** Writes a project that holds the lexicon and the round's final model with its judgements learned, and no sentence. */
export async function exportRound(project: Project, round: Round, file: string, workshop: Workshop): Promise<void> {
  const { model } = await roundModel(workshop, project, round)
  const training = {
    ...trainingOf(project, round.training!),
    learned: new Map(),
    lastItem: 0,
    isReadyMade: false,
    isForeign: true
  }
  using shared = Project.create(file)
  shared.write(() => {
    copyLexicon(project, shared)
    const id = addTraining(shared, training, new Map([[FINAL, model.save()]]))
    const details = {
      training: id,
      previous: null,
      moment: { ...round.moment, lastItem: 0, logPosition: 0 },
      remark: `It is round ${round.id} of ${project.name}.`
    }
    const { id: _, ...rest } = round
    shared.set('activeRound', addRound(shared, { ...rest, ...details }, []).id)
  })
}
