// The softmax on one vector per word type: on their mean, and on what two LSTMs make of them.
import fs from 'node:fs'
import path from 'node:path'
import { range } from 'd3'
import { z } from 'zod'
import { checksumOf } from '../../download.ts'
import { contextOf } from '../../lexicon/words.ts'
import { refuseNetworkPath } from '../../files.ts'
import { lstm } from '../../nn/lstm.ts'
import { add, matmul, tanh } from '../../nn/ops.ts'
import { addTo, normal, row, scaleBy, stack, toUnitLength, zeros } from '../../nn/tensor.ts'
import { readWordVectors, tableVectors, type WordVectors } from '../../nn/word-vectors.ts'
import { EncoderOptions, MINILM, pinEncoder, transformerFor } from '../encoder-options.ts'
import type { System } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { fitSoftmax, loadSoftmax, type Network, saveSoftmax } from './softmax.ts'

const WIDTH = 128
/** Words on each side of the target. */
const REACH = { mean: 10, lstm: 6 }
/** Each step away from the target counts this much less in the mean. */
const DECAY = 0.7
const LSTM_SIZE = 96

const Options = EncoderOptions.omit({ precision: true }).extend({
  vectors: z
    .string()
    .min(1)
    .optional()
    .describe("a file of word2vec or GloVe vectors; else the encoder's own word table")
})
type Options = z.infer<typeof Options>

async function checksumOfVectors(file: string): Promise<string> {
  refuseNetworkPath(file)
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Error(`There is no file of word vectors ${file}.`)
  return checksumOf(file)
}

function wordVectorsFor(options: Options, workshop: Workshop): Promise<WordVectors> {
  const { vectors: file, revision } = options
  return workshop.once(`word vectors ${revision}`, async () => {
    if (!file) return tableVectors(await transformerFor(options, workshop))
    await workshop.job.progress('Reading the word vectors')
    if ((await checksumOfVectors(file)) !== revision)
      throw new Error(`${file} has changed since this model was trained. Train again.`)
    return readWordVectors(file)
  })
}

function wordLevel(
  networkOf: (vectors: WordVectors, workshop: Workshop) => Network
): Omit<System<Options>, 'description'> {
  const network = async (options: Options, workshop: Workshop) =>
    networkOf(await wordVectorsFor(options, workshop), workshop)
  return {
    options: Options,
    pace: { fit: 0.8 },
    async pin(options, workshop) {
      if (options.vectors)
        return { vectors: path.resolve(options.vectors), revision: await checksumOfVectors(options.vectors) }
      const { encoder, revision } = await pinEncoder(MINILM)({ ...options, precision: 'float32' }, workshop)
      return { encoder, revision }
    },
    fit: async (fitting, options, workshop) =>
      saveSoftmax(await fitSoftmax(await network(options, workshop), fitting, workshop)),
    load: async (bytes, options, workshop) => loadSoftmax(await network(options, workshop), bytes, workshop)
  }
}

export const staticVectors: System<Options> = {
  description: "A softmax on the mean of the context's word vectors, one per word type",
  paper: { authors: 'Mikolov et al. 2013; Pennington et al. 2014' },
  ...wordLevel(({ width, get }, workshop) => ({
    define: (graph, weight, drop, random) =>
      matmul(
        drop(graph.input('mean', ['uses', width])),
        weight('map', () => normal([WIDTH, width], 0.25 * width ** -0.5, random)),
        { flipB: true }
      ),
    async feedsOf(uses) {
      const means = uses.map((use) => {
        const [{ left, right }, mean] = [contextOf(workshop.lexicon, use), new Float32Array(width)]
        for (const side of [left, right])
          side
            .slice(0, REACH.mean)
            .forEach(({ form }, distance) => get(form) && addTo(mean, get(form)!, DECAY ** distance))
        return scaleBy(toUnitLength(mean), Math.sqrt(width))
      })
      return { mean: stack(means) }
    },
    keyOf: ({ id }) => id,
    epochs: 4,
    rate: 3e-3
  }))
}

const SIDES = ['left', 'right'] as const

export const bilstm: System<Options> = {
  description:
    'Two LSTMs over word vectors that read towards the target, shared by all lemmas, with a softmax per lemma',
  paper: { authors: 'Kågebäck and Salomonsson 2016', all: 69 },
  ...wordLevel(({ width, get }, workshop) => ({
    define(graph, weight, drop, random) {
      const narrow = weight('narrow', () => normal([WIDTH, width], width ** -0.5, random))
      const [left, right] = SIDES.map((side) => {
        const steps = range(REACH.lstm, -1, -1).map((distance) =>
          matmul(drop(graph.input(`${side}${distance}`, ['uses', width])), narrow, { flipB: true })
        )
        const state = drop(lstm(side, steps, LSTM_SIZE, weight, random))
        return matmul(
          state,
          weight(`${side}.out`, () => normal([WIDTH, LSTM_SIZE], LSTM_SIZE ** -0.5, random)),
          { flipB: true }
        )
      })
      return tanh(add(left!, right!))
    },
    /** The target is at distance 0 on both sides. Past the sentence's end, and for an unknown word, the vector is zero. */
    async feedsOf(uses) {
      const contexts = uses.map((use) => contextOf(workshop.lexicon, use))
      const wordsAt = (side: (typeof SIDES)[number], distance: number) => {
        const matrix = zeros(uses.length, width)
        contexts.forEach((context, at) => {
          const word = distance === 0 ? context.own[0] : context[side][distance - 1]
          row(matrix, at).set((word && get(word.form)) ?? [])
        })
        return [`${side}${distance}`, matrix] as const
      }
      return Object.fromEntries(
        SIDES.flatMap((side) => range(REACH.lstm + 1).map((distance) => wordsAt(side, distance)))
      )
    },
    keyOf: ({ id }) => id,
    epochs: 4,
    rate: 5e-3
  }))
}
