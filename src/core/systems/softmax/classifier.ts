// The softmax on an encoder's vectors, alone and with EWISER's use of the graph.
import { greatest, maxIndex, sum } from 'd3'
import { z } from 'zod'
import { cached } from '../../collections.ts'
import { hypernyms, hyponyms } from '../../lexicon/relations.ts'
import { divide, matmul, subtract } from '../../nn/ops.ts'
import { Safetensors } from '../../nn/safetensors.ts'
import { normal, row, stack, type Tensor, vector } from '../../nn/tensor.ts'
import { seeded } from '../../random.ts'
import { standardOf } from '../../nn/standard.ts'
import { EncoderOptions, pinEncoder, ROBERTA, vectorsFor } from '../encoder-options.ts'
import { candidateSynsets } from '../space.ts'
import type { Fitting, System } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { fitSoftmax, loadSoftmax, type Network, saveSoftmax } from './softmax.ts'

const WIDTH = 256
/** 0 is the plain classifier. */
const GRAPH_WEIGHTS = [0, 0.5, 1]
const HELD_OUT = 0.2

/** `standard` is of the encoder's vectors. With a `graphWeight`, a synset's score gains the mean of its hypernyms' and that of its hyponyms'. */
async function networkOf(
  options: EncoderOptions,
  workshop: Workshop,
  standard: Tensor,
  graphWeight: number
): Promise<Network> {
  const vectors = await vectorsFor(options, workshop)
  const { width } = vectors.encoder
  const known = new Map<string, [string, number][]>()
  const around = (id: string) =>
    [hypernyms, hyponyms].flatMap((step) =>
      step(workshop.lexicon, id).map((other, _, { length }): [string, number] => [other, graphWeight / length])
    )
  return {
    define(graph, weight, drop, random) {
      const [mean, deviation] = [0, 1].map((index) => graph.constant(vector(row(standard, index))))
      const x = divide(subtract(graph.input('x', ['uses', width]), mean!), deviation!)
      return matmul(
        drop(x),
        weight('map', () => normal([WIDTH, width], 0.25 * width ** -0.5, random)),
        { flipB: true }
      )
    },
    feedsOf: async (uses) => ({ x: stack(await vectors.get(uses, workshop.job)) }),
    keyOf: ({ synset }) => synset,
    ...(graphWeight > 0 && { neighbours: (id) => cached(known, id, () => around(id)) }),
    epochs: 3,
    rate: 2e-3
  }
}

async function fitWith(graphWeight: number, fitting: Fitting, options: EncoderOptions, workshop: Workshop) {
  const vectors = await vectorsFor(options, workshop)
  const sample = fitting.uses.filter((_, index) => index % Math.ceil(fitting.uses.length / 5000) === 0)
  const standard = standardOf([new Float32Array(vectors.encoder.width), ...(await vectors.get(sample, workshop.job))])
  const above =
    graphWeight > 0 ? candidateSynsets(workshop, fitting.entries).flatMap((id) => hypernyms(workshop.lexicon, id)) : []
  const fitted = await fitSoftmax(await networkOf(options, workshop, standard, graphWeight), fitting, workshop, above)
  fitted.tensors.push(['standard', { ...standard, data: new Float16Array(standard.data) }])
  return saveSoftmax(fitted, { graphWeight: String(graphWeight) })
}

export const classifier: System<EncoderOptions> = {
  description: "A softmax over senses on the encoder's vector of the target, with no glosses",
  paper: { authors: 'Devlin et al. 2019', all: 73.7 },
  pace: { fit: 0.5, encode: 5 },
  options: EncoderOptions,
  pin: pinEncoder(ROBERTA),
  prepare: async (uses, options, workshop) => (await vectorsFor(options, workshop)).prepare(uses, workshop.job),
  fit: (fitting, options, workshop) => fitWith(0, fitting, options, workshop),
  async load(bytes, options, workshop) {
    const file = Safetensors.from(bytes, 'The model')
    return loadSoftmax(
      await networkOf(options, workshop, file.tensor('standard'), Number(file.metadata.graphWeight)),
      bytes,
      workshop
    )
  }
}

/** On a fifth of the training documents, or of the sentences where documents are few. */
async function chooseWeight(fitting: Fitting, options: EncoderOptions, workshop: Workshop): Promise<number> {
  const hasDocuments = new Set(fitting.uses.map(({ document }) => document)).size >= 10
  const { held = [], kept = [] } = Object.groupBy(fitting.uses, ({ document, text }) =>
    seeded('ewiser', fitting.seed, hasDocuments ? document! : text)() < HELD_OUT ? 'held' : 'kept'
  )
  const tried: { weight: number; right: number }[] = []
  for (const weight of GRAPH_WEIGHTS) {
    const bytes = await fitWith(
      weight,
      { ...fitting, uses: kept, stage: `${fitting.stage}, trying weight ${weight}` },
      options,
      workshop
    )
    const scores = await (await classifier.load(bytes, options, workshop)).score(held)
    tried.push({
      weight,
      right: sum(held, (use, at) =>
        Number(use.senses.includes(workshop.lexicon.candidates(use)[maxIndex(scores[at]!)]!.id))
      )
    })
  }
  const { weight } = greatest(tried, ({ right }) => right)!
  const results = tried.map((one) => `${one.right.toLocaleString('en')} with ${one.weight}`)
  workshop.remarks.splice(
    0,
    Infinity,
    `The graph's weight is ${weight}. Of ${held.length.toLocaleString('en')} held-out uses it got right ${results.join(', ')}.`
  )
  return weight
}

const EwiserOptions = EncoderOptions.extend({
  weight: z.coerce
    .number()
    .min(0)
    .max(4)
    .optional()
    .describe("of the neighbours' scores; chosen on held-out documents by default")
})

export const ewiser: System<z.infer<typeof EwiserOptions>> = {
  ...classifier,
  description: "classifier, where each synset's score gains a weighted sum of its hypernyms' and hyponyms' scores",
  paper: { authors: 'Bevilacqua and Navigli 2020', all: 78.3, verbs: 66.3 },
  options: EwiserOptions,
  pace: { fit: 2, encode: 5 },
  pin: pinEncoder(ROBERTA),
  fit: async (fitting, options, workshop) =>
    fitWith(options.weight ?? (await chooseWeight(fitting, options, workshop)), fitting, options, workshop)
}
