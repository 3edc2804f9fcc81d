import { gradients } from './gradients.ts'
import type { Value } from './graph.ts'
import { add, divide, multiply, reduce, reshape, sqrt, subtract } from './ops.ts'
import { type Feeds, type Held, hold, type Provider, readBack, Session } from './session.ts'
import { scalar, type Tensor, zeros } from './tensor.ts'

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8]

export interface TrainerOptions {
  /** Applies to matrices, not to biases and gains. */
  weightDecay?: number
  /** The longest that the whole gradient may be. */
  clip?: number
  large?: boolean
}

/** The weights and the optimiser's moments by name, and how many steps made them. */
export interface TrainerState {
  steps: number
  tensors: Map<string, Tensor>
}

/** Rises for the first `warmUp` of a training and then falls along a cosine. `fraction` runs from 0 to 1. */
export function oneCycle(peak: number, fraction: number, warmUp = 0.3): number {
  if (fraction < warmUp) return peak * (0.04 + (0.96 * fraction) / warmUp)
  return (peak * (1 + Math.cos((Math.PI * (fraction - warmUp)) / (1 - warmUp)))) / 2
}

function clipFactor(all: Value[], clip: number): Value {
  const squares = all.map((gradient) => reshape(reduce('SumSquare', gradient, [...gradient.shape.keys()]), []))
  const { graph } = all[0]!
  const limit = graph.constant(scalar(clip))
  return divide(limit, graph.node('Max', [sqrt(squares.reduce((a, b) => add(a, b))), limit], []))
}

/** AdamW. The forward pass, the backward pass and the update are one graph, whose outputs feed its next run. */
export class Trainer {
  readonly #session: Session
  readonly #weights: string[]
  #held: Record<string, Held>
  #steps: number

  private constructor(session: Session, weights: string[], { steps, tensors }: TrainerState) {
    this.#session = session
    this.#weights = weights
    this.#steps = steps
    this.#held = Object.fromEntries([...tensors].map(([name, tensor]) => [name, hold(tensor)]))
  }

  static async create(loss: Value, provider: Provider, options: TrainerOptions = {}, resumed?: TrainerState) {
    const { graph } = loss
    const parameters = [...graph.parameters.keys()]
    const all = gradients(loss, parameters)
    const rate = graph.input('rate', [])
    const correction = graph.input('correction', [])
    const one = graph.constant(scalar(1))
    const clipped = options.clip ? clipFactor(all, options.clip) : one
    const tensors = new Map<string, Tensor>()
    const outputs: Record<string, Value> = {}

    parameters.forEach((weight, index) => {
      const start = graph.parameters.get(weight)!
      const [first, second] = ['first', 'second'].map((moment) => graph.input(`${moment}:${weight.name}`, weight.shape))
      const gradient = options.clip ? multiply(all[index]!, clipped) : all[index]!
      // The moments are kept as decaying sums. `correction` holds the factors that make them means, which saves two passes.
      const nextFirst = add(multiply(first!, BETA1), gradient)
      const nextSecond = add(multiply(second!, BETA2), multiply(gradient, gradient))
      const direction = divide(nextFirst, add(sqrt(nextSecond), EPSILON / Math.sqrt(1 - BETA2)))
      const decay = weight.shape.length > 1 ? options.weightDecay : 0
      const kept = decay ? multiply(weight, subtract(one, multiply(rate, decay))) : weight
      outputs[`next:${weight.name}`] = subtract(kept, multiply(direction, multiply(rate, correction)))
      outputs[`next:${first!.name}`] = nextFirst
      outputs[`next:${second!.name}`] = nextSecond
      tensors.set(weight.name, start)
      for (const moment of [first!, second!]) tensors.set(moment.name, zeros(...start.shape))
    })

    const sessionOptions = { keepOnDevice: Object.keys(outputs), large: options.large }
    const session = await Session.of(graph, { loss, ...outputs }, provider, sessionOptions)
    const names = parameters.map(({ name }) => name)
    return new Trainer(session, names, resumed ?? { steps: 0, tensors })
  }

  /** Returns the loss before the update. A step that fails changes nothing. */
  async step(feeds: Feeds, rate: number): Promise<number> {
    const steps = this.#steps + 1
    const correction = (1 - BETA1) / (1 - BETA1 ** steps) / Math.sqrt((1 - BETA2) / (1 - BETA2 ** steps))
    const results = await this.#session.runHeld(
      { ...feeds, rate: scalar(rate), correction: scalar(correction) },
      this.#held
    )
    for (const [name, previous] of Object.entries(this.#held)) {
      if (previous.location !== 'cpu') previous.dispose()
      this.#held[name] = results[`next:${name}`]!
    }
    this.#steps = steps
    const loss = results.loss!.data[0] as number
    if (!Number.isFinite(loss)) throw new Error('The training diverged. Try a lower learning rate, or another device.')
    return loss
  }

  weights(): Promise<Map<string, Tensor>> {
    return this.#read(this.#weights)
  }

  async state(): Promise<TrainerState> {
    return { steps: this.#steps, tensors: await this.#read(Object.keys(this.#held)) }
  }

  close(): Promise<void> {
    for (const tensor of Object.values(this.#held)) tensor.dispose()
    return this.#session.close()
  }

  async #read(names: string[]): Promise<Map<string, Tensor>> {
    const tensors = new Map<string, Tensor>()
    for (const name of names) tensors.set(name, await readBack(this.#held[name]!))
    return tensors
  }
}
