// A model for text outside any project: a round's, or the ready-made one.
import { withoutHints } from '../lexicon/hints.ts'
import { isEnglish, type Pos, type Sense } from '../lexicon/lexicon.ts'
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
  /** Per use its senses, the likeliest first. A part of speech that was only guessed does not narrow them. */
  predict(uses: (Omit<Use, 'document'> & { isGuessed?: boolean })[]): Promise<{ sense: Sense; probability: number }[][]>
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
  const { lexicon } = workshop
  const hasHints = !from?.round.training || trainingOf(from.project, from.round.training).hasHints
  // Only English has a tagger. Elsewhere all of a word's senses are scored, and a part of speech that is known narrows them after.
  const scored = hasHints && isEnglish(lexicon) ? lexicon : withoutHints(lexicon)
  async function widely<T>(work: () => Promise<T>): Promise<T> {
    workshop.lexicon = scored
    return work().finally(() => (workshop.lexicon = lexicon))
  }
  const { model, temperature, parts } = await (from
    ? roundModel(workshop, from.project, from.round)
    : readyMadeModel(workshop))
  return {
    parts,
    async predict(uses) {
      const all = await widely(() =>
        model.score(uses.map(({ text, spans, lemma, pos }) => ({ text, spans, lemma, pos })))
      )
      return uses.map((use, index) => {
        const open = scored
          .candidates(use)
          .flatMap(({ id, pos }, at) =>
            !hasHints || use.isGuessed || pos === use.pos ? { id, score: all[index]![at]! } : []
          )
        const probabilities = toProbabilities(
          Float32Array.from(open, ({ score }) => score),
          temperature
        )
        return open
          .map(({ id }, at) => ({ sense: lexicon.sense(id)!, probability: probabilities[at]! }))
          .toSorted((a, b) => b.probability - a.probability)
      })
    }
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
