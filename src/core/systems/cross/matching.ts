// The cross-encoder that several systems share. Each says which pairs it learns from, and how it makes senses' scores of pairs'.
import { hash } from 'node:crypto'
import { range, sum } from 'd3'
import { z } from 'zod'
import { inBatches } from '../../collections.ts'
import type { Sense } from '../../lexicon/lexicon.ts'
import { Encoder } from '../../nn/encoder.ts'
import type { Value } from '../../nn/graph.ts'
import {
  add,
  crossEntropy,
  gather,
  matmul,
  multiply,
  reshape,
  RULED_OUT,
  slice,
  sum as sumOf,
  total
} from '../../nn/ops.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { addTo, dot, indices, row, scalar, stack, type Tensor, zeros } from '../../nn/tensor.ts'
import type { Transformer } from '../../nn/transformer.ts'
import { tunable, withTuning } from '../../nn/tuning.ts'
import { pick, type Random, seeded } from '../../random.ts'
import { drawUses, isAmbiguous, logFrequency } from '../batches.ts'
import { SCALE } from '../blend/head.ts'
import { EncoderOptions, ROBERTA, settingsFor, transformerFor, vectorsFor } from '../encoder-options.ts'
import { fineTune, pinToDevice, tuningOptions, tuningSettings } from '../fine-tuning.ts'
import { applyMap, fitMaps, throughMap } from '../gloss-maps.ts'
import { countSenses } from '../mfs.ts'
import type { Fitting, System, TaggedUse, Use } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { pairsOf, type Question, type Reach, VECTORS_PER_PAIR } from './pairs.ts'

/** A use is learned against this many of its wrong senses at most. */
const NEGATIVES = 3
/** Uses of a sense in one pass. Each use costs several sequences, so this is lower than for other systems. */
const USES_PER_SENSE = 30
const CHECKED_USES = 110
const SUMMARY = 'summary'

export const CrossOptions = EncoderOptions.extend({
  ...tuningOptions({ layers: 1, passes: 3 }),
  context: z.coerce.number().int().min(2).max(256).default(12).describe('tokens read on each side of the target'),
  frequency: z
    .enum(['yes', 'no'])
    .default('yes')
    .describe("whether a sense's frequency in the train tags counts towards its score")
})
export type CrossOptions = z.infer<typeof CrossOptions>

export interface Judge {
  /** Per question, a score for each gloss. */
  ask(questions: Question[]): Promise<Float32Array[]>
  /** What to add to a candidate's score. */
  prior(sense: Sense): number
}

export interface Reading {
  /** Gives a function that makes the question for a use and some of its candidates, a gloss for each. */
  lessons(uses: TaggedUse[], workshop: Workshop): (use: TaggedUse, senses: Sense[], random: Random) => Question
  /** For uses with several candidates, without their priors. */
  score(uses: Use[], judge: Judge, workshop: Workshop): Promise<Float32Array[]>
}

const reachOf = ({ context }: CrossOptions): Reach => ({ context, gloss: context + 12, note: context })
const priorOf = ({ frequency }: CrossOptions, count: number, sense: Sense) =>
  frequency === 'yes' ? logFrequency(count, sense) / 2 : 0

/** A pair's score reads the summing position, and how near the target's vector lies to the gloss's. */
function scoresOf(pooled: Value, start: Map<string, Tensor>): Value {
  const width = pooled.shape[1] as number
  const joined = reshape(pooled, ['sequences', VECTORS_PER_PAIR * width])
  const part = (from: number, to: number) => slice(joined, from * width, to * width)
  const cosines = sumOf(multiply(throughMap(start, 'use', part(1, 2)), throughMap(start, 'gloss', part(2, 4))))
  const summary = pooled.graph.parameter(SUMMARY, start.get(SUMMARY) ?? zeros(1, width))
  return add(matmul(part(0, 1), summary, { flipB: true }), multiply(cosines, SCALE))
}

/** A right sense, and then some wrong ones, the frequent ones more often. `offsets` make up for those that are left out. */
function drawSenses(use: TaggedUse, candidates: readonly Sense[], prior: (sense: Sense) => number, random: Random) {
  const { right = [], wrong = [] } = Object.groupBy(candidates, ({ id }) =>
    use.senses.includes(id) ? 'right' : 'wrong'
  )
  const weighted = wrong.map((sense) => ({ sense, weight: Math.exp(prior(sense)) }))
  const drawn = weighted
    .map((one) => ({ ...one, key: random() ** (1 / one.weight) }))
    .toSorted((a, b) => b.key - a.key)
    .slice(0, NEGATIVES)
  const whole = sum(weighted, ({ weight }) => weight)
  const chance = (weight: number) => (wrong.length > NEGATIVES ? Math.min(1, (NEGATIVES * weight) / whole) : 1)
  const first = pick(right, random)
  return {
    senses: [first, ...drawn.map(({ sense }) => sense)],
    offsets: [prior(first), ...drawn.map(({ sense, weight }) => prior(sense) - Math.log(chance(weight)))]
  }
}

async function tunedBy(bytes: Uint8Array, transformer: Transformer) {
  const file = Safetensors.from(bytes, 'The model')
  const weights = file.all()
  return { file, weights, transformer: await withTuning(transformer, weights, hash('sha256', bytes)) }
}

async function fit(name: string, reading: Reading, fitting: Fitting, options: CrossOptions, workshop: Workshop) {
  const { lexicon } = workshop
  const [lessons, checked] = [fitting.uses, fitting.validation].map((uses) => uses.filter(isAmbiguous(lexicon))) as [
    TaggedUse[],
    TaggedUse[]
  ]
  const [counts, random, reach] = [countSenses(fitting.uses), seeded(name, fitting.seed), reachOf(options)]
  const base = await transformerFor(options, workshop)
  const start = fitting.start && (await tunedBy(fitting.start, base))
  const transformer = start?.transformer ?? base
  const head = start?.weights ?? (await fitMaps(fitting, await vectorsFor(options, workshop), workshop))
  // The word table stays frozen, which spares tokenising every pair ahead.
  const settings = {
    ...(await tuningSettings(options, settingsFor(options, base), workshop)),
    isPadded: true
  }
  const { graph, pooled, feedsOf } = await tunable(transformer, settings, [], random)
  const choices = NEGATIVES + 1
  const [offsets, right] = ['offsets', 'right'].map((input) => graph.input(input, ['questions', choices]))
  const scores = reshape(gather(scoresOf(pooled, head), graph.input('places', ['places'], 'int32')), offsets!.shape)
  const questionOf = reading.lessons([...fitting.uses, ...fitting.validation], workshop)
  const size = Math.ceil(options.batch / (choices * (2 * reach.context + 10)))

  const weights = await fineTune(
    {
      name: `${name} ${start?.transformer.files.revision}`,
      loss: multiply(total(crossEntropy(add(scores, offsets!), right!)), graph.input('share', [])),
      batches: range(options.passes).flatMap(() => inBatches(drawUses(lessons, counts, random, USES_PER_SENSE), size)),
      checks: inBatches(checked.slice(0, CHECKED_USES), size),
      feedsOf(batch, draw, isTraining) {
        const tables = {
          offsets: zeros(batch.length, choices),
          right: zeros(batch.length, choices),
          places: indices(new Int32Array(batch.length * choices))
        }
        let place = 0
        const questions = batch.map((use, at) => {
          const countOf = ({ id }: Sense) =>
            isTraining
              ? Math.min(USES_PER_SENSE, (counts.get(id) ?? 0) - Number(use.senses.includes(id)))
              : (counts.get(id) ?? 0)
          const drawn = drawSenses(
            use,
            lexicon.candidates(use),
            (sense) => priorOf(options, countOf(sense), sense),
            draw
          )
          row(tables.offsets, at).fill(RULED_OUT).set(drawn.offsets)
          row(tables.right, at).fill(RULED_OUT, 1)
          tables.places.data.set(
            drawn.senses.map(() => place++),
            at * choices
          )
          return questionOf(use, drawn.senses, draw)
        })
        return {
          ...feedsOf(pairsOf(transformer, workshop.lexicon, questions, reach), isTraining ? draw : undefined).feeds,
          ...tables,
          share: scalar(1 / batch.length)
        }
      }
    },
    fitting,
    options,
    workshop
  )
  // What the start had changed is kept as whole weights, since new LoRA additions take the names of its own.
  return toSafetensors(new Map([...(start?.transformer.changes ?? head), ...weights]), {
    counts: JSON.stringify([...counts])
  })
}

/** `score` is its pace. */
export function crossEncoder(name: string, reading: Reading, score = 200): Omit<System<CrossOptions>, 'description'> {
  return {
    options: CrossOptions,
    pace: { fit: 200, encode: 7, score },
    isCostly: true,
    pin: pinToDevice(ROBERTA),
    fit: (fitting, options, workshop) => fit(name, reading, fitting, options, workshop),
    async load(bytes, options, workshop) {
      const { file, weights, transformer } = await tunedBy(bytes, await transformerFor(options, workshop))
      const { provider } = await workshop.device()
      const encoder = await workshop.own(
        Promise.resolve(new Encoder(transformer, settingsFor(options, transformer), provider))
      )
      const counts = new Map<string, number>(JSON.parse(file.metadata.counts!))
      const summary = weights.get(SUMMARY)!.data
      const judge: Judge = {
        prior: (sense) => priorOf(options, counts.get(sense.id) ?? 0, sense),
        async ask(questions) {
          const pairs = pairsOf(transformer, workshop.lexicon, questions, reachOf(options))
          const scores = new Float32Array(pairs.length)
          let done = 0
          for await (const batch of encoder.batches(pairs)) {
            const each = inBatches(batch, VECTORS_PER_PAIR)
            const targets = await applyMap(
              weights,
              'use',
              each.map((own) => own[1]!.vector),
              workshop
            )
            const glosses = await applyMap(
              weights,
              'gloss',
              each.map((own) => stack(own.slice(2).map(({ vector }) => vector)).data),
              workshop
            )
            each.forEach(
              ([first], at) =>
                (scores[first!.index / VECTORS_PER_PAIR] =
                  dot(summary, first!.vector) + SCALE * dot(targets[at]!, glosses[at]!))
            )
            await workshop.job.progress('Reading pairs of sentence and gloss', (done += each.length), pairs.length)
          }
          let end = 0
          return questions.map(({ synsets }) => scores.slice(end, (end += synsets.length)))
        }
      }
      return {
        async score(uses) {
          const { lexicon } = workshop
          const scored = (await reading.score(uses.filter(isAmbiguous(lexicon)), judge, workshop)).values()
          return uses.map((use) =>
            isAmbiguous(lexicon)(use)
              ? addTo(scored.next().value!, lexicon.candidates(use).map(judge.prior))
              : new Float32Array(lexicon.candidates(use).length)
          )
        },
        save: () => bytes
      }
    }
  }
}
