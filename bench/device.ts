// Checks a device against the CPU, for inference and training, and times both, on a transformer of random weights.
//   npm run node -- bench/device.ts [DEVICE] [--size tiny|base]
// It needs no network and no data. `bench/pack-device.ts` puts it into a folder for another machine.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { max, min, range } from 'd3'
import { chooseDevice, hasHalfPrecision, probeAll } from '../src/core/nn/devices.ts'
import { Encoder, type Precision } from '../src/core/nn/encoder.ts'
import { toSequences } from '../src/core/nn/sequences.ts'
import type { Provider } from '../src/core/nn/session.ts'
import { dot, toUnitLength } from '../src/core/nn/tensor.ts'
import { randomSentences, randomTransformer } from './random-transformer.ts'
import { timeTraining } from './training-step.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', default: 'base' } }
})
const isTiny = values.size === 'tiny'
const scratch = (process.env.TROPONYM_CACHE = fs.mkdtempSync(path.join(os.tmpdir(), 'troponym-device-')))
process.on('exit', () => fs.rmSync(scratch, { recursive: true }))

const transformer = randomTransformer(scratch, isTiny ? { width: 32, layers: 3 } : { width: 768, layers: 9 })
const layers = isTiny ? [2, 3] : [7, 8, 9]
const targets = randomSentences(isTiny ? 16 : 2048, [16, 24, 32, 40])
const sequences = toSequences(transformer, targets)
const tokens = sequences.reduce((sum, { ids }) => sum + ids.length, 0)
const failures: string[] = []

async function encode(provider: Provider, precision: Precision) {
  const encoder = new Encoder(transformer, { layers, precision }, provider)
  await encoder.encode(provider === 'cpu' ? targets.slice(0, 8) : targets)
  const start = performance.now()
  const vectors = await encoder.encode(targets)
  const speed = Math.round((1000 * tokens) / (performance.now() - start))
  await encoder.close()
  return { vectors: vectors.map(toUnitLength), speed }
}

console.log(`${os.cpus()[0]!.model}, ${os.availableParallelism()} cores`)
for (const { provider, gigaflops, advice } of await probeAll())
  console.log(`${provider}: ${advice ?? `${Math.round(gigaflops!)} GFLOP/s`}`)
const device = await chooseDevice(positionals[0])
console.log(`Checking ${device.provider}. ${device.reason}`)

const reference = await encode('cpu', 'float32')
console.log(`encode cpu float32: ${reference.speed} tokens/s`)
const runs: [Provider, Precision, least: number][] = [
  ['cpu', 'int8', 0.99],
  [device.provider, 'float32', 0.9999],
  [device.provider, 'float16', 0.999]
]
const hasHalves = await hasHalfPrecision(device.provider)
if (!hasHalves) console.log(`${device.provider} has no half precision here, so it encodes in float32.`)
for (const [provider, precision, least] of runs.slice(0, device.provider === 'cpu' ? 1 : hasHalves ? 3 : 2)) {
  try {
    const { vectors, speed } = await encode(provider, precision)
    const likeness = min(range(vectors.length), (index) => dot(vectors[index]!, reference.vectors[index]!) || 0)!
    console.log(
      `encode ${provider} ${precision}: ${speed} tokens/s, ${(speed / reference.speed).toFixed(1)} times; lowest cosine ${likeness.toFixed(6)}`
    )
    if (likeness < least) failures.push(`${provider} ${precision} gives other vectors`)
  } catch (error) {
    failures.push(`${provider} ${precision}: ${(error as Error).message}`)
  }
}

const batch = sequences.filter(({ ids }) => ids.length === sequences[2]!.ids.length).slice(0, 48)
for (const [name, from, rank] of [
  ['full', 0, 0],
  ['upper', layers[0]!, 0],
  ['lora', 1, 8]
] as const) {
  const settings = { layers, from, rank, dropout: 0.1, isFrozenInt8: false }
  const onCpu = await timeTraining(transformer, settings, batch, 'cpu', 6)
  const onDevice =
    device.provider === 'cpu' ? onCpu : await timeTraining(transformer, settings, batch, device.provider, 6)
  const gap = max(onCpu.losses, (loss, step) => Math.abs(loss - onDevice.losses[step]!))!
  const course = `loss ${onDevice.losses[0]!.toFixed(3)} to ${onDevice.losses.at(-1)!.toFixed(3)}`
  console.log(
    `train ${name}: cpu ${onCpu.speed}, ${device.provider} ${onDevice.speed} tokens/s, ${(onDevice.speed / onCpu.speed).toFixed(1)} times; ${course}, widest gap ${gap.toExponential(1)}`
  )
  if (gap > 0.01 || onDevice.losses.at(-1)! >= onDevice.losses[0]!) failures.push(`training ${name} goes another way`)
}

console.log(failures.length === 0 ? 'The device agrees with the CPU.' : `Failed: ${failures.join('; ')}`)
process.exitCode = failures.length === 0 ? 0 : 1
