// Learns a lemma's corrections by shifting its sense vectors. Among all the training uses, they would drown.
import { gradients } from '../../nn/gradients.ts'
import type { Graph } from '../../nn/graph.ts'
import { minimise } from '../../nn/lbfgs.ts'
import { add, crossEntropy, matmul, multiply, normalise, RULED_OUT, total } from '../../nn/ops.ts'
import { addTo, meanOf, rowsOf, stack, toUnitLength } from '../../nn/tensor.ts'
import type { Workshop } from '../workshop.ts'
import { SCALE } from './head.ts'

const [STIFFNESS, ANCHOR_WEIGHT, STEPS] = [30, 3, 30]

function objective(graph: Graph) {
  const [senses, shifts] = ['senses', 'shifts'].map((name) => graph.input(name, ['senses', 'width']))
  const cosines = matmul(graph.input('uses', ['uses', 'width']), normalise(add(senses!, shifts!)), { flipB: true })
  const losses = crossEntropy(multiply(cosines, SCALE), graph.input('right', ['uses', 'senses']))
  const fit = total(multiply(losses, graph.input('weights', ['uses', 1])))
  const loss = add(fit, multiply(total(multiply(shifts!, shifts!)), STIFFNESS))
  return { loss, gradient: gradients(loss, [shifts!])[0]! }
}

/** `isRight[use][sense]`. All vectors have length 1, and so have the results. */
export async function refitSenses(
  workshop: Workshop,
  senses: Float32Array[],
  uses: Float32Array[],
  isRight: boolean[][]
) {
  // So that the other senses survive, each adds a made-up use: its own vector, drawn towards the user's kind of text.
  const mean = meanOf(uses)
  const anchors = senses.map((sense) => toUnitLength(addTo(sense.slice(), mean, 0.5)))
  const answers = [...isRight, ...senses.map((_, own) => senses.map((__, sense) => sense === own))]
  const feeds = {
    senses: stack(senses),
    uses: stack([...uses, ...anchors]),
    right: stack(answers.map((answer) => answer.map((right) => (right ? 0 : RULED_OUT)))),
    weights: stack([...uses.map(() => [1]), ...anchors.map(() => [ANCHOR_WEIGHT])])
  }
  const session = await workshop.graph('refit', objective)
  const { shape, data: start } = feeds.senses
  const evaluate = async (data: Float32Array) => {
    const { loss, gradient } = await session.run({ ...feeds, shifts: { data, shape } })
    return { loss: loss.data[0]!, gradient: gradient.data }
  }
  const shifts = await minimise(evaluate, new Float32Array(start.length), STEPS)
  return rowsOf({ data: addTo(shifts, start), shape }).map(toUnitLength)
}
