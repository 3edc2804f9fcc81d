import type { Value } from './graph.ts'
import { add } from './ops.ts'
import { scalar } from './tensor.ts'

/** Adds the nodes that compute a scalar's gradient with respect to each of `sources`. */
export function gradients(loss: Value, sources: readonly Value[]): Value[] {
  // Inputs come before their results in `order`. It holds only what depends on a source, so frozen layers cost nothing.
  const order: Value[] = []
  const depends = new Map(sources.map((source) => [source, true]))
  const visit = (value: Value): boolean => {
    if (!depends.has(value)) {
      depends.set(value, (value.rules ?? []).map(([input]) => visit(input)).includes(true))
      if (depends.get(value)) order.push(value)
    }
    return depends.get(value)!
  }
  visit(loss)

  const found = new Map([[loss, loss.graph.constant(scalar(1))]])
  for (const value of order.toReversed()) {
    for (const [input, rule] of value.rules!) {
      if (!depends.get(input)) continue
      const [earlier, gradient] = [found.get(input), rule(found.get(value)!)]
      found.set(input, earlier ? add(earlier, gradient) : gradient)
    }
  }
  return sources.map((source) => {
    const gradient = found.get(source)
    if (!gradient) throw new Error(`The loss does not depend on ${source.name}.`)
    return gradient
  })
}
