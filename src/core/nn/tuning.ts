// A transformer whose weights can be trained: all of them, the upper layers', or low-rank additions to them (LoRA).
import type { Random } from '../random.ts'
import { Dropout } from './dropout.ts'
import type { Parts } from './families/family.ts'
import { Graph } from './graph.ts'
import { attention, inferenceParts, partsFrom } from './inference.ts'
import { calibrate, int8Parts } from './int8.ts'
import { add, gather, layerNorm, matmul, multiply, RULED_OUT } from './ops.ts'
import { batchInputs, batchOf, type Sequence } from './sequences.ts'
import { type Feeds, Session } from './session.ts'
import { indices, normal, row, type Tensor, vector, zeros } from './tensor.ts'
import { Transformer } from './transformer.ts'

export interface TuningSettings {
  /** The layers whose states are pooled. */
  layers: readonly number[]
  /** The lowest layer that trains. 0 takes in the embeddings. */
  from: number
  /** LoRA's rank, or 0 to train the weights themselves. */
  rank: number
  dropout: number
  /** Runs the frozen layers in 8 bits, which only the CPU can. */
  isFrozenInt8: boolean
  /** Whether a batch may hold sequences of several lengths. */
  isPadded?: boolean
  /** For two transformers in one graph: that graph, and what goes before the names of this one's inputs and weights. */
  tower?: { graph: Graph; name: string }
}

const LORA_SCALE = 2
/** Of the word table only the rows in the training text can change, so only they are a parameter. */
const [WORD_ROWS, WORD_IDS] = ['word rows', 'word ids']

function trainingParts(
  graph: Graph,
  transformer: Transformer,
  { rank, tower }: TuningSettings,
  dropout: Dropout,
  random: Random
): Omit<Parts, 'attend'> {
  const parameter = (name: string, start: Tensor) => graph.parameter((tower?.name ?? '') + name, start)
  const table = (name: string) =>
    rank > 0 ? graph.constant(transformer.tensor(name)) : parameter(name, transformer.tensor(name))
  const plain = partsFrom(transformer, table)
  return {
    ...plain,
    linears: (names, x) =>
      names.map((name) => {
        const y = plain.linears([name], x)[0]!
        if (rank === 0) return y
        const [inputs, outputs] = [x.shape[1] as number, y.shape[1] as number]
        const down = matmul(x, parameter(`${name}.down`, normal([rank, inputs], inputs ** -0.5, random)), {
          flipB: true
        })
        return add(
          y,
          matmul(multiply(down, LORA_SCALE), parameter(`${name}.up`, zeros(outputs, rank)), { flipB: true })
        )
      }),
    drop: (x) => dropout.apply(x)
  }
}

/** `pooled` [uses, width] is what `Encoder` gives. The caller puts a head and a loss on it. Only the words of `sequences` can change. */
export async function tunable(
  transformer: Transformer,
  settings: TuningSettings,
  sequences: readonly Sequence[],
  random: Random
) {
  const { layers, from, rank, isFrozenInt8, isPadded } = settings
  const { graph, name: tower } = settings.tower ?? { graph: new Graph(), name: '' }
  const { width } = transformer.architecture
  const named = <T>(values: Record<string, T>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [tower + name, value]))
  const dropout = new Dropout(settings.dropout, random)
  const inputs = batchInputs(graph, width, tower)
  const attend = attention(
    tower,
    isPadded ? graph.input(`${tower}padding`, [`${tower}sequences`, 1, 1, `${tower}length`]) : undefined
  )
  const frozen =
    isFrozenInt8 && from > 1
      ? { ...int8Parts(graph, transformer, await calibrate(transformer, from - 1)), ...(isPadded && { attend }) }
      : { ...inferenceParts(graph, transformer), attend }
  const trained = { ...trainingParts(graph, transformer, settings, dropout, random), attend }
  const wordIds = from === 0 && rank === 0 ? [...new Set(sequences.flatMap(({ ids }) => ids))] : []
  const wordPlaces = new Map(wordIds.map((id, place) => [id, place]))
  const words =
    wordIds.length > 0
      ? gather(
          graph.parameter(tower + WORD_ROWS, transformer.wordVectors(wordIds)),
          graph.input(`${tower}wordPlaces`, [`${tower}tokens`], 'int32')
        )
      : inputs.words
  const states = transformer.states(
    (layer) => (layer >= from ? trained : frozen),
    words,
    inputs.positions,
    inputs.rows,
    layers
  )
  const pooling = graph.input(`${tower}pooling`, [`${tower}uses`, `${tower}rows`])
  const [gain, bias] = [1 / layers.length, 0].map((value) =>
    graph.constant(vector(new Float32Array(width).fill(value)))
  )
  const pooled = states
    .map((state) => layerNorm(matmul(pooling, state), gain!, bias!, 1e-5))
    .reduce((a, b) => add(a, b))

  /** `order` gives the target in each row of `pooled`. With no `draw`, there is no dropout. */
  function feedsOf(batch: readonly Sequence[], draw?: Random): { feeds: Feeds; order: number[] } {
    const length = Math.max(...batch.map(({ ids }) => ids.length))
    const padding = zeros(batch.length, 1, 1, length)
    const padded = batch.map(({ ids, targets }, at) => {
      padding.data.fill(RULED_OUT, at * length + ids.length, (at + 1) * length)
      return { ids: Array.from({ length }, (_, place) => ids[place] ?? ids[0]!), targets }
    })
    const { feeds, targets } = batchOf(transformer, padded)
    const means = zeros(targets.length, feeds.rows.data.length)
    targets.forEach(({ rows }, use) => rows.forEach((place) => (row(means, use)[place] = 1 / rows.length)))
    const masks = dropout.feeds(named({ tokens: feeds.positions.data.length, rows: feeds.rows.data.length }), draw)
    const places = wordIds.length > 0 && {
      wordPlaces: indices(padded.flatMap(({ ids }) => ids.map((id) => wordPlaces.get(id)!)))
    }
    return {
      feeds: { ...masks, ...named({ ...feeds, ...places, ...(isPadded && { padding }), pooling: means }) },
      order: targets.map(({ index }) => index)
    }
  }

  /** A trainer's weights with what else `withTuning` needs. */
  const tuningOf = (weights: Map<string, Tensor>) =>
    new Map(wordIds.length > 0 ? [...weights, [tower + WORD_IDS, vector(wordIds)]] : weights)
  return { graph, pooled, feedsOf, tuningOf }
}

/** Those whose names start with `prefix`, without it. */
export function weightsUnder(prefix: string, weights: Map<string, Tensor>): Map<string, Tensor> {
  return new Map(
    [...weights]
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, tensor]) => [name.slice(prefix.length), tensor])
  )
}

/** The transformer with its trained weights in place. `revision` must tell them from any others. */
export async function withTuning(
  transformer: Transformer,
  tuning: Map<string, Tensor>,
  revision: string
): Promise<Transformer> {
  const changed = new Map(tuning)
  const merge = await Session.build('cpu', (graph) => {
    const product = matmul(graph.input('up', ['out', 'rank']), graph.input('down', ['rank', 'in']))
    return { merged: add(graph.input('weight', ['out', 'in']), multiply(product, LORA_SCALE)) }
  })
  for (const [name, up] of tuning) {
    if (!name.endsWith('.up')) continue
    const [weight, down] = ['.weight', '.down'].map((ending) => name.replace(/\.up$/, ending)) as [string, string]
    changed.set(
      weight,
      (await merge.run({ up, down: tuning.get(down)!, weight: tuning.get(weight) ?? transformer.tensor(weight) }))
        .merged
    )
    for (const addition of [name, down]) changed.delete(addition)
  }
  await merge.close()
  if (tuning.has(WORD_IDS)) {
    const table = transformer.tensor(transformer.architecture.words)
    tuning.get(WORD_IDS)!.data.forEach((id, place) => row(table, id).set(row(tuning.get(WORD_ROWS)!, place)))
    changed.set(transformer.architecture.words, table)
  }
  return new Transformer({ ...transformer.files, revision: `${transformer.files.revision}+${revision}` }, changed)
}
