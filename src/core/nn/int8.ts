// Linear layers in 8 bits. Each token has a scale of its own, so that no sentence depends on its batch-mates.
import type { Parts, Weights } from './families/family.ts'
import type { Graph, Value } from './graph.ts'
import { inferenceParts } from './inference.ts'
import { add, multiply, reduce, sqrt, subtract } from './ops.ts'
import { batchInputs, batchOf, type Sequence, toSequences } from './sequences.ts'
import { Session } from './session.ts'
import { dot, row, scalar, type Tensor, vector } from './tensor.ts'
import type { Transformer } from './transformer.ts'

/** Ordinary text, on which the channels' usual sizes are measured. */
const CALIBRATION_TEXT = [
  'The council voted on Tuesday to close two of the 14 libraries, although readers had asked it to wait.',
  '"I never thought that you would come back," she said, and put the kettle on.',
  'When the solution is heated, the crystals dissolve and its colour turns from blue to a pale green.',
  'He ran down to the harbour, but the boat had left; nobody could tell him where it was going.',
  'Prices rose by 3.5% in March (the most since 1998), which made investors sell their bonds.',
  'mend, repair, fix: to restore something that is broken or worn so that it works again',
  'Why do children learn a language so easily? Perhaps they simply listen better than we do!'
].join(' ')

/** How much of a channel's size moves into the weights: 0 is none, 1 is all. */
const SMOOTHING = 0.6

/** Per input of a linear layer, named after the layer: [2, channels], each channel's mean and then its deviation. */
export type Calibration = Record<string, Tensor>

/** Float32 parts that also put the calibration into `outputs`. */
function observingParts(graph: Graph, weights: Weights, outputs: Record<string, Value>): Parts {
  const parts = inferenceParts(graph, weights)
  return {
    ...parts,
    linears(names, x) {
      const mean = reduce('Mean', x, [0])
      const centred = subtract(x, mean)
      const deviation = sqrt(reduce('Mean', multiply(centred, centred), [0]))
      outputs[names[0]!] = graph.node('Concat', [mean, deviation], [2, x.shape[1]!], { axis: 0 })
      return parts.linears(names, x)
    }
  }
}

/** For the layers up to `last`. */
export async function calibrate(transformer: Transformer, last: number): Promise<Calibration> {
  const session = await Session.build('cpu', (graph) => {
    const outputs: Record<string, Value> = {}
    const [{ words, positions, rows }, parts] = [
      batchInputs(graph, transformer.architecture.width),
      observingParts(graph, transformer, outputs)
    ]
    transformer.states(() => parts, words, positions, rows, [last])
    return outputs
  })
  const [{ ids }] = toSequences(transformer, [{ text: CALIBRATION_TEXT, spans: [[0, 1]] }]) as [Sequence]
  const calibration = await session.run(
    batchOf(transformer, [{ ids, targets: [{ index: 0, rows: [...ids.keys()] }] }]).feeds
  )
  await session.close()
  return calibration
}

/** weight [out, in] · diag(factors) → [in, out], with a scale per output. */
function quantise(weight: Tensor, factors?: Float32Array) {
  const [outputs, inputs] = weight.shape as [number, number]
  const data = new Int8Array(inputs * outputs)
  const scales = new Float32Array(outputs)
  for (let out = 0; out < outputs; out++) {
    const values = row(weight, out).slice()
    let peak = 1e-12
    for (let i = 0; i < inputs; i++) peak = Math.max(peak, Math.abs((values[i]! *= factors?.[i] ?? 1)))
    scales[out] = peak / 127
    for (let i = 0; i < inputs; i++) data[i * outputs + out] = Math.round((values[i]! * 127) / peak)
  }
  return { matrix: { data, shape: [inputs, outputs] }, scales: vector(scales) }
}

export function int8Parts(graph: Graph, weights: Weights, calibration: Calibration): Parts {
  const byte = (value: number) => graph.constant({ data: Uint8Array.of(value), shape: [] })
  const atLeast = (x: Value, floor: number) => graph.node('Max', [x, graph.constant(scalar(floor))], x.shape)
  return {
    ...inferenceParts(graph, weights),
    linears(names, x, afterGelu) {
      // A few channels are many times larger than the rest and would use up the 8 bits. They are centred and shrunk,
      // and the weights and bias take the inverse. GELU's output instead gets most of the range above zero.
      const mean = row(calibration[names[0]!]!, 0)
      const factors = afterGelu
        ? undefined
        : row(calibration[names[0]!]!, 1).map((deviation) => (deviation + 1e-3) ** SMOOTHING)
      const even = factors
        ? multiply(
            subtract(x, graph.constant(vector(mean))),
            graph.constant(vector(factors.map((factor) => 1 / factor)))
          )
        : x
      const zero = afterGelu ? 12 : 128
      const peak = reduce('Max', afterGelu ? even : graph.node('Abs', [even], even.shape))
      const scale = atLeast(multiply(peak, 1 / (255 - zero)), afterGelu ? 0.17 / zero : 1e-8)
      const perToken = graph.node('Squeeze', [scale, graph.integers([1])], [x.shape[0]!])
      const zeros = graph.node(
        'Expand',
        [byte(zero), graph.node('Shape', [perToken], [1], {}, 'int64')],
        perToken.shape
      )
      const bytes = graph.node('QuantizeLinear', [even, perToken, zeros], x.shape, { axis: 0 }, 'uint8')

      return names.map((name) => {
        const weight = weights.tensor(`${name}.weight`)
        const own = weights.has(`${name}.bias`)
          ? weights.tensor(`${name}.bias`).data
          : new Float32Array(weight.shape[0]!)
        const bias = own.map((value, out) => (factors ? value + dot(row(weight, out), mean) : value))
        const { matrix, scales } = quantise(weight, factors)
        const inputs = [bytes, graph.constant(matrix), graph.constant(scalar(1)), graph.constant(scales), byte(zero)]
        const product = graph.node(
          'com.microsoft:MatMulIntegerToFloat',
          inputs,
          [x.shape[0]!, bias.length],
          {},
          'float32'
        )
        return add(multiply(product, scale), graph.constant(vector(bias)))
      })
    }
  }
}
