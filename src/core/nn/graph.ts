import { type Data, ELEMENT_TYPES, type ElementType, type Tensor, typeOf } from './tensor.ts'

/** A length, or the name of one that is known only when the graph runs. */
export type Dimension = number | string
export type Shape = readonly Dimension[]

export interface Value {
  graph: Graph
  name: string
  type: ElementType
  shape: Shape
  /** For each input, the function from this value's gradient to that input's. */
  rules?: Rule[]
}
export type Rule = [input: Value, gradient: (outer: Value) => Value]

/** A bare number is an integer. */
export type Attribute = number | number[] | string | { float: number }

export interface Node {
  /** `Name`, or `domain:Name` outside the standard operators. */
  operator: string
  inputs: string[]
  output: string
  attributes: Record<string, Attribute>
}

/** A computation under construction. `ops.ts` adds to it, and `onnx.ts` writes it out. */
export class Graph {
  readonly nodes: Node[] = []
  readonly inputs: Value[] = []
  readonly constants = new Map<string, Tensor<Data>>()
  /** The inputs that a trainer updates, with their starting values. */
  readonly parameters = new Map<Value, Tensor>()

  /** Asked for again, it is the same one. */
  input(name: string, shape: Shape, type: ElementType = 'float32'): Value {
    const value = this.inputs.find((known) => known.name === name) ?? { graph: this, name, type, shape }
    if (!this.inputs.includes(value)) this.inputs.push(value)
    return value
  }

  parameter(name: string, start: Tensor): Value {
    const value = this.input(name, start.shape)
    this.parameters.set(value, start)
    return value
  }

  constant(tensor: Tensor<Data>): Value {
    const name = `constant${this.constants.size}`
    this.constants.set(name, tensor)
    return { graph: this, name, type: typeOf(tensor.data), shape: tensor.shape }
  }

  integers(values: readonly number[]): Value {
    return this.constant({ data: BigInt64Array.from(values, BigInt), shape: [values.length] })
  }

  /** An input that is `undefined` is an optional one, left out. */
  node(
    operator: string,
    inputs: (Value | undefined)[],
    shape: Shape,
    attributes: Node['attributes'] = {},
    type = inputs[0]!.type
  ): Value {
    const output = `value${this.nodes.length}`
    this.nodes.push({ operator, inputs: inputs.map((input) => input?.name ?? ''), output, attributes })
    return { graph: this, name: output, type, shape }
  }

  /** 0, 1, 2… up to a named length, in int32. */
  count(length: string): Value {
    const number = (value: number) => this.constant({ data: BigInt64Array.of(BigInt(value)), shape: [] })
    const end = this.node('Squeeze', [this.shapeValue([length])], [])
    return this.node(
      'Cast',
      [this.node('Range', [number(0), end, number(1)], [length])],
      [length],
      { to: ELEMENT_TYPES.int32.onnx },
      'int32'
    )
  }

  /** A shape as a value. A named length is read off an input that has it; one that none has is inferred. */
  shapeValue(shape: Shape): Value {
    const lengths = shape.map((dimension) => {
      if (typeof dimension === 'number') return this.integers([dimension])
      const input = this.inputs.find((value) => value.shape.includes(dimension))
      if (!input) return this.integers([-1])
      const start = input.shape.indexOf(dimension)
      return this.node('Shape', [input], [1], { start, end: start + 1 }, 'int64')
    })
    return lengths.length === 0 ? this.integers([]) : this.node('Concat', lengths, [shape.length], { axis: 0 })
  }
}
