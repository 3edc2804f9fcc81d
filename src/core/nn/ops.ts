// The operators, each with its forward node and its backward rule side by side.
import type { Rule, Shape, Value } from './graph.ts'
import { ELEMENT_TYPES, type ElementType, scalar } from './tensor.ts'

type Operand = Value | number

const withRules = (value: Value, ...rules: Rule[]): Value => ({ ...value, rules })
const lastAxis = (x: Value) => x.shape.length - 1
const unary = (operator: string, x: Value) => x.graph.node(operator, [x], x.shape)

function elementwise(operator: string, a: Value, operand: Operand): [result: Value, b: Value] {
  const b = typeof operand === 'number' ? cast(a.graph.constant(scalar(operand)), a.type) : operand
  const rank = Math.max(a.shape.length, b.shape.length)
  const shape = Array.from({ length: rank }, (_, axis) => {
    const [left = 1, right = 1] = [a.shape.at(axis - rank), b.shape.at(axis - rank)]
    if (left !== right && left !== 1 && right !== 1) throw new Error(`${operator}: [${a.shape}] against [${b.shape}]`)
    return left === 1 ? right : left
  })
  return [a.graph.node(operator, [a, b], shape), b]
}

/** Sums a gradient over the axes along which `x` was broadcast. */
function like(x: Value, gradient: Value): Value {
  const rank = gradient.shape.length
  const axes = [...gradient.shape.keys()].filter((axis) => (x.shape.at(axis - rank) ?? 1) !== gradient.shape[axis])
  const summed = axes.length > 0 ? sum(gradient, axes) : gradient
  return rank === x.shape.length ? summed : reshape(summed, x.shape)
}

export function add(a: Value, operand: Operand): Value {
  const [y, b] = elementwise('Add', a, operand)
  return withRules(y, [a, (dy) => like(a, dy)], [b, (dy) => like(b, dy)])
}

export function subtract(a: Value, operand: Operand): Value {
  const [y, b] = elementwise('Sub', a, operand)
  return withRules(y, [a, (dy) => like(a, dy)], [b, (dy) => multiply(like(b, dy), -1)])
}

export function multiply(a: Value, operand: Operand): Value {
  const [y, b] = elementwise('Mul', a, operand)
  return withRules(y, [a, (dy) => like(a, multiply(dy, b))], [b, (dy) => like(b, multiply(dy, a))])
}

export function divide(a: Value, operand: Operand): Value {
  const [y, b] = elementwise('Div', a, operand)
  return withRules(
    y,
    [a, (dy) => like(a, divide(dy, b))],
    [b, (dy) => divide(like(b, multiply(dy, y)), multiply(b, -1))]
  )
}

export function sqrt(x: Value): Value {
  const y = unary('Sqrt', x)
  return withRules(y, [x, (dy) => divide(dy, multiply(y, 2))])
}

export function exp(x: Value): Value {
  const y = unary('Exp', x)
  return withRules(y, [x, (dy) => multiply(dy, y)])
}

export function relu(x: Value): Value {
  const y = unary('Relu', x)
  return withRules(y, [x, (dy) => multiply(dy, unary('Sign', y))])
}

export function sigmoid(x: Value): Value {
  const y = unary('Sigmoid', x)
  return withRules(y, [x, (dy) => multiply(dy, subtract(y, multiply(y, y)))])
}

export function tanh(x: Value): Value {
  const y = unary('Tanh', x)
  return withRules(y, [x, (dy) => subtract(dy, multiply(dy, multiply(y, y)))])
}

export function gelu(x: Value): Value {
  return withRules(unary('Gelu', x), [
    x,
    (dy) => {
      const cumulative = add(multiply(unary('Erf', multiply(x, Math.SQRT1_2)), 0.5), 0.5)
      const density = exp(add(multiply(multiply(x, x), -0.5), -0.5 * Math.log(2 * Math.PI)))
      return multiply(dy, add(cumulative, multiply(x, density)))
    }
  ])
}

/** Has no gradient. The axes stay, with length 1. */
export function reduce(kind: 'Sum' | 'Mean' | 'Max' | 'Min' | 'SumSquare', x: Value, axes = [lastAxis(x)]): Value {
  const shape = x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length))
  return x.graph.node(`Reduce${kind}`, [x, x.graph.integers(axes)], shape)
}

/** The axes stay, with length 1. */
export function sum(x: Value, axes = [lastAxis(x)]): Value {
  const spread = (dy: Value) => x.graph.node('Expand', [dy, shapeOf(x)], x.shape)
  return withRules(reduce('Sum', x, axes), [x, spread])
}

export const total = (x: Value): Value => reshape(sum(x, [...x.shape.keys()]), [])

const shapeOf = (x: Value) => x.graph.node('Shape', [x], [x.shape.length], {}, 'int64')

/** Over the last axis. */
export function softmax(x: Value): Value {
  const y = unary('Softmax', x)
  return withRules(y, [x, (dy) => multiply(y, subtract(dy, sum(multiply(dy, y))))])
}

/** Over the last axis, which stays with length 1. */
export function logSumExp(x: Value): Value {
  // The largest probability is exp(peak − logSumExp). One softmax thus serves both directions.
  const probabilities = unary('Softmax', x)
  const y = subtract(reduce('Max', x), unary('Log', reduce('Max', probabilities)))
  return withRules(y, [x, (dy) => multiply(probabilities, dy)])
}

export function reshape(x: Value, shape: Shape): Value {
  const y = x.graph.node('Reshape', [x, x.graph.shapeValue(shape)], shape)
  return withRules(y, [x, (dy) => reshape(dy, x.shape)])
}

export function transpose(x: Value, perm: number[]): Value {
  const shape = perm.map((axis) => x.shape[axis]!)
  const inverse = perm.map((_, axis) => perm.indexOf(axis))
  return withRules(x.graph.node('Transpose', [x], shape, { perm }), [x, (dy) => transpose(dy, inverse)])
}

/** Has no gradient. */
export function cast(x: Value, type: ElementType): Value {
  return x.type === type ? x : x.graph.node('Cast', [x], x.shape, { to: ELEMENT_TYPES[type].onnx }, type)
}

/** a · b over the last two axes, each transposed first if asked. The axes before them must agree. */
export function matmul(a: Value, b: Value, { flipA = false, flipB = false } = {}): Value {
  const shape = [...a.shape.slice(0, -2), a.shape.at(flipA ? -1 : -2)!, b.shape.at(flipB ? -2 : -1)!]
  const flip = (x: Value, wanted: boolean) =>
    wanted ? transpose(x, [...x.shape.slice(2).keys(), lastAxis(x), lastAxis(x) - 1]) : x
  const y =
    shape.length === 2
      ? a.graph.node('Gemm', [a, b], shape, { transA: Number(flipA), transB: Number(flipB) })
      : a.graph.node('MatMul', [flip(a, flipA), flip(b, flipB)], shape)
  return withRules(
    y,
    [a, (dy) => (flipA ? matmul(b, dy, { flipA: flipB, flipB: true }) : matmul(dy, b, { flipB: !flipB }))],
    [b, (dy) => (flipB ? matmul(dy, a, { flipA: true, flipB: flipA }) : matmul(a, dy, { flipA: !flipA }))]
  )
}

/** x [rows, in], weight [out, in], bias [out] → [rows, out] */
export function linear(x: Value, weight: Value, bias: Value): Value {
  return withRules(
    x.graph.node('Gemm', [x, weight, bias], [x.shape[0]!, weight.shape[0]!], { transB: 1 }),
    [x, (dy) => matmul(dy, weight)],
    [weight, (dy) => matmul(dy, x, { flipA: true })],
    [bias, (dy) => like(bias, dy)]
  )
}

/** table [entries, width], rows [n] → [n, width] */
export function gather(table: Value, rows: Value): Value {
  const y = table.graph.node('Gather', [table, rows], [...rows.shape, ...table.shape.slice(1)])
  return withRules(y, [table, (dy) => sumInto(dy, rows, table.shape, shapeOf(table))])
}

/** x [n, width], rows [n] → `shape` [entries, width], where each entry is the sum of what `rows` sends to it. */
export function sumInto(x: Value, rows: Value, shape: Shape, lengths = x.graph.shapeValue(shape)): Value {
  const { graph } = x
  const empty = graph.node('Expand', [graph.constant(scalar(0)), lengths], shape)
  const places = reshape(cast(rows, 'int64'), [...rows.shape, 1])
  return withRules(graph.node('ScatterND', [empty, places, x], shape, { reduction: 'add' }), [
    x,
    (dy) => gather(dy, rows)
  ])
}

/** From `start` up to `end` of the last axis. */
export function slice(x: Value, start: number, end: number): Value {
  const { graph } = x
  const [axis, after] = [graph.integers([lastAxis(x)]), (x.shape.at(-1) as number) - end]
  const y = graph.node(
    'Slice',
    [x, graph.integers([start]), graph.integers([end]), axis],
    x.shape.with(-1, end - start)
  )
  return withRules(y, [x, (dy) => graph.node('Pad', [dy, graph.integers([start, after]), undefined, axis], x.shape)])
}

/** Along the last axis. */
export function concat(a: Value, b: Value): Value {
  const [first, second] = [a, b].map((x) => x.shape.at(-1)) as [number, number]
  const y = a.graph.node('Concat', [a, b], a.shape.with(-1, first + second), { axis: lastAxis(a) })
  return withRules(y, [a, (dy) => slice(dy, 0, first)], [b, (dy) => slice(dy, first, first + second)])
}

/** Repeats along the axes of length 1, and along new ones in front. */
export function expand(x: Value, shape: Shape): Value {
  return withRules(x.graph.node('Expand', [x, x.graph.shapeValue(shape)], shape), [x, (dy) => like(x, dy)])
}

/** Takes from each row of the last axis the elements at `places`, whose other axes are those of `x`. */
export function take(x: Value, places: Value): Value {
  const [{ graph }, axis] = [x, lastAxis(x)]
  const empty = () => graph.node('Expand', [graph.constant(scalar(0)), shapeOf(x)], x.shape)
  return withRules(graph.node('GatherElements', [x, places], places.shape, { axis }), [
    x,
    (dy) => graph.node('ScatterElements', [empty(), places, dy], x.shape, { axis, reduction: 'add' })
  ])
}

/** Has no gradient. */
export const clip = (x: Value, low: number, high: number): Value =>
  x.graph.node('Clip', [x, ...[low, high].map((limit) => cast(x.graph.constant(scalar(limit)), x.type))], x.shape)

/** Over the last axis. */
export function layerNorm(x: Value, gain: Value, bias: Value, epsilon: number): Value {
  const y = x.graph.node('LayerNormalization', [x, gain, bias], x.shape, { epsilon: { float: epsilon } })
  let saved: { deviation: Value; standard: Value } | undefined
  const statistics = () => {
    if (saved) return saved
    const around = subtract(x, reduce('Mean', x))
    const deviation = sqrt(add(reduce('Mean', multiply(around, around)), epsilon))
    return (saved = { deviation, standard: divide(around, deviation) })
  }
  const toInput = (dy: Value) => {
    const { deviation, standard } = statistics()
    const scaled = multiply(dy, gain)
    const along = multiply(standard, reduce('Mean', multiply(scaled, standard)))
    return divide(subtract(subtract(scaled, reduce('Mean', scaled)), along), deviation)
  }
  return withRules(
    y,
    [x, toInput],
    [gain, (dy) => like(gain, multiply(dy, statistics().standard))],
    [bias, (dy) => like(bias, dy)]
  )
}

/** Each row at length 1. */
export function normalise(x: Value): Value {
  const length = sqrt(add(reduce('SumSquare', x), 1e-12))
  const y = divide(x, length)
  return withRules(y, [x, (dy) => divide(subtract(dy, multiply(y, sum(multiply(dy, y)))), length)])
}

/** Added to a score, it rules that choice out of a softmax. It is finite, so that 0 times it is 0. */
export const RULED_OUT = -1e4

/** Per row, −log of the probability that the softmax gives to the right choices together. `right` is 0 or RULED_OUT. */
export function crossEntropy(scores: Value, right: Value): Value {
  return subtract(logSumExp(scores), logSumExp(add(scores, right)))
}
