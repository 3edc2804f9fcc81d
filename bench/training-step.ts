import { median } from 'd3'
import { crossEntropy, matmul, multiply, RULED_OUT, total } from '../src/core/nn/ops.ts'
import type { Sequence } from '../src/core/nn/sequences.ts'
import type { Provider } from '../src/core/nn/session.ts'
import { normal, stack } from '../src/core/nn/tensor.ts'
import { Trainer } from '../src/core/nn/trainer.ts'
import type { Transformer } from '../src/core/nn/transformer.ts'
import { tunable, type TuningSettings } from '../src/core/nn/tuning.ts'
import { seeded } from '../src/core/random.ts'

const CLASSES = 4

/** Trains a classifier on one batch, with AdamW and clipping. The first step warms up and is not timed. */
export async function timeTraining(
  transformer: Transformer,
  settings: TuningSettings,
  batch: Sequence[],
  provider: Provider,
  steps: number
) {
  const { graph, pooled, feedsOf } = await tunable(transformer, settings, batch, seeded('weights'))
  const scores = matmul(
    pooled,
    graph.parameter('classes', normal([CLASSES, transformer.architecture.width], 0.02, seeded('classes'))),
    { flipB: true }
  )
  const loss = multiply(total(crossEntropy(scores, graph.input('right', ['uses', CLASSES]))), 1 / batch.length)
  const trainer = await Trainer.create(loss, provider, { weightDecay: 0.01, clip: 1, large: true })
  const [losses, times] = [[] as number[], [] as number[]]
  for (let step = 0; step < steps; step++) {
    const start = performance.now()
    const { feeds, order } = feedsOf(batch, seeded('dropout'))
    const right = stack(
      order.map((_, use) => new Float32Array(CLASSES).map((__, choice) => (choice === use % CLASSES ? 0 : RULED_OUT)))
    )
    losses.push(await trainer.step({ ...feeds, right }, 2e-5))
    times.push(performance.now() - start)
  }
  await trainer.close()
  return { losses, speed: Math.round((1000 * batch.length * batch[0]!.ids.length) / median(times.slice(1))!) }
}
