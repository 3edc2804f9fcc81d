import { expect, test } from 'vitest'
import { gradients } from '../../src/core/nn/gradients.ts'
import { minimise } from '../../src/core/nn/lbfgs.ts'
import { lstm } from '../../src/core/nn/lstm.ts'
import * as ops from '../../src/core/nn/ops.ts'
import { Session } from '../../src/core/nn/session.ts'
import { indices, normal } from '../../src/core/nn/tensor.ts'
import { seeded } from '../../src/core/random.ts'

const positive = (x) => ops.add(ops.multiply(x, x), 1)

/** Per operator: its inputs' shapes, where `n` is a length known only at run time, and its use. */
const CASES = {
  add: [[['n', 4], [4]], ops.add],
  subtract: [
    [
      ['n', 1],
      ['n', 4]
    ],
    ops.subtract
  ],
  multiply: [
    [
      [2, 'n', 4],
      ['n', 1]
    ],
    ops.multiply
  ],
  divide: [
    [
      ['n', 4],
      [1, 4]
    ],
    (a, b) => ops.divide(a, positive(b))
  ],
  sqrt: [[['n', 4]], (x) => ops.sqrt(positive(x))],
  exp: [[['n', 4]], ops.exp],
  relu: [[['n', 4]], ops.relu],
  sigmoid: [[['n', 4]], ops.sigmoid],
  tanh: [[['n', 4]], ops.tanh],
  slice: [[['n', 4]], (x) => ops.slice(x, 1, 3)],
  concat: [
    [
      ['n', 4],
      ['n', 2]
    ],
    ops.concat
  ],
  expand: [[['n', 1]], (x) => ops.expand(x, [2, 'n', 3])],
  take: [[[2, 4]], (x) => ops.take(x, x.graph.constant({ ...indices([3, 0, 3, 1, 1, 2]), shape: [2, 3] }))],
  sumInto: [[[3, 4]], (x) => ops.sumInto(x, x.graph.constant(indices([1, 0, 1])), [2, 4])],
  lstm: [
    [['n', 3], ['n', 3], [8, 3], [8, 2], [8]],
    (first, second, ...weights) => lstm('', [first, second, first], 2, () => weights.shift(), seeded(1))
  ],
  gelu: [[['n', 4]], ops.gelu],
  sum: [[[2, 'n', 4]], (x) => ops.sum(x, [1])],
  softmax: [[['n', 4]], ops.softmax],
  logSumExp: [[['n', 4]], ops.logSumExp],
  crossEntropy: [
    [
      ['n', 4],
      ['n', 4]
    ],
    ops.crossEntropy
  ],
  reshape: [[['n', 4]], (x) => ops.reshape(x, ['n', 2, 2])],
  transpose: [[[2, 'n', 4]], (x) => ops.transpose(x, [1, 2, 0])],
  matmul: [
    [
      ['n', 4],
      [4, 2]
    ],
    (a, b) => ops.matmul(a, b)
  ],
  'matmul, both flipped': [
    [
      [4, 'n'],
      [2, 4]
    ],
    (a, b) => ops.matmul(a, b, { flipA: true, flipB: true })
  ],
  'matmul, batched': [
    [
      [2, 'n', 4],
      [2, 5, 4]
    ],
    (a, b) => ops.matmul(a, b, { flipB: true })
  ],
  linear: [[['n', 4], [2, 4], [2]], ops.linear],
  'gather, with a row twice': [[['n', 4]], (x) => ops.gather(x, x.graph.constant(indices([2, 0, 2])))],
  layerNorm: [[['n', 4], [4], [4]], (x, gain, bias) => ops.layerNorm(x, gain, bias, 1e-5)],
  normalise: [[['n', 4]], ops.normalise]
}

test.each(Object.entries(CASES))('the gradient of %s matches finite differences', async (name, [shapes, operator]) => {
  const random = seeded(name)
  const draw = (shape) =>
    normal(
      shape.map((length) => (length === 'n' ? 3 : length)),
      1,
      random
    )
  const feeds = Object.fromEntries(shapes.map((shape, index) => [`x${index}`, draw(shape)]))
  const session = await Session.build('cpu', (graph) => {
    const inputs = shapes.map((shape, index) => graph.input(`x${index}`, shape))
    const result = operator(...inputs)
    const loss = ops.total(ops.multiply(result, { ...graph.constant(draw(result.shape)), shape: result.shape }))
    return { loss, ...Object.fromEntries(gradients(loss, inputs).map((gradient, index) => [`dx${index}`, gradient])) }
  })
  const exact = await session.run(feeds)
  for (const [input, { data, shape }] of Object.entries(feeds)) {
    expect(exact[`d${input}`].shape).toEqual(shape)
    for (let at = 0; at < data.length; at++) {
      const lossAt = async (shift) =>
        (await session.run({ ...feeds, [input]: { data: data.with(at, data[at] + shift), shape } })).loss.data[0]
      expect(exact[`d${input}`].data[at]).toBeCloseTo(((await lossAt(2e-3)) - (await lossAt(-2e-3))) / 4e-3, 2)
    }
  }
})

test("L-BFGS finds the bottom of Rosenbrock's valley", async () => {
  const valley = async ([x, y]) => ({
    loss: (1 - x) ** 2 + 10 * (y - x * x) ** 2,
    gradient: Float32Array.of(-2 * (1 - x) - 40 * x * (y - x * x), 20 * (y - x * x))
  })
  expect([...(await minimise(valley, Float32Array.of(-1, 1), 60))]).toEqual([
    expect.closeTo(1, 1),
    expect.closeTo(1, 1)
  ])
})
