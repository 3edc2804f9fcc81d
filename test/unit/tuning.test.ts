import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { Job } from '../../src/core/job.ts'
import { Encoder } from '../../src/core/nn/encoder.ts'
import { gradients } from '../../src/core/nn/gradients.ts'
import { findModel } from '../../src/core/nn/hub.ts'
import { toOnnx } from '../../src/core/nn/onnx.ts'
import { crossEntropy, RULED_OUT, total } from '../../src/core/nn/ops.ts'
import { toSequences } from '../../src/core/nn/sequences.ts'
import { Session } from '../../src/core/nn/session.ts'
import { dot, stack } from '../../src/core/nn/tensor.ts'
import { Trainer } from '../../src/core/nn/trainer.ts'
import { Transformer } from '../../src/core/nn/transformer.ts'
import { tunable, withTuning } from '../../src/core/nn/tuning.ts'
import { seeded } from '../../src/core/random.ts'
import { train } from '../../src/core/training/train.ts'
import { evaluate } from '../../src/core/views/evaluate.ts'
import { CORPUS } from '../corpus.ts'
import { CLI, fixture, projectWith, recordsOf, run, scratch } from '../support.ts'

const { tiny: reference } = JSON.parse(fs.readFileSync(fixture('reference.json'), 'utf8'))
const tiny = new Transformer(await findModel(fixture('tiny-bert'), new Job()))
const LAYERS = [2, 3]

/** The pooled vectors serve as the scores of 16 classes, and each use's class is its place. */
async function classifier(settings, targets = reference.targets) {
  const sequences = toSequences(tiny, targets)
  const model = await tunable(
    tiny,
    { layers: LAYERS, from: 0, rank: 0, dropout: 0, isFrozenInt8: false, ...settings },
    sequences,
    seeded('start')
  )
  const loss = total(crossEntropy(model.pooled, model.graph.input('right', ['uses', 16])))
  const right = stack(
    targets.map((_, use) => Array.from({ length: 16 }, (__, choice) => (choice === use ? 0 : RULED_OUT)))
  )
  return { ...model, loss, feeds: { ...model.feedsOf(sequences, seeded('step')).feeds, right } }
}

describe('against PyTorch', () => {
  test("a step's loss and gradients", async () => {
    const { graph, loss, feeds } = await classifier()
    const parameters = [...graph.parameters]
    const outputs = gradients(
      loss,
      parameters.map(([value]) => value)
    ).map((gradient, index) => [`d ${parameters[index][0].name}`, gradient])
    const session = await Session.load(toOnnx(graph, { loss, ...Object.fromEntries(outputs) }), 'cpu')
    const found = await session.run({
      ...feeds,
      ...Object.fromEntries(parameters.map(([{ name }, start]) => [name, start]))
    })
    expect(found.loss.data[0]).toBeCloseTo(reference.losses[0], 4)
    expect(parameters).toHaveLength(Object.keys(reference.gradients).length)
    for (const [name, { length, start }] of Object.entries(reference.gradients)) {
      const isWords = name === tiny.architecture.words
      const { data } = found[`d ${isWords ? 'word rows' : name}`]
      expect(Math.sqrt(dot(data, data)), name).toBeCloseTo(length, 3)
      if (!isWords) expect(Array.from(data.slice(0, 4)), name).toEqual(start.map((value) => expect.closeTo(value, 4)))
    }
  })

  test('four steps of AdamW with clipping and decay', async () => {
    const { loss, feeds } = await classifier()
    const trainer = await Trainer.create(loss, 'cpu', { weightDecay: 0.1, clip: 1 })
    for (const expected of reference.losses) expect(await trainer.step(feeds, 1e-3)).toBeCloseTo(expected, 3)
  })
})

test('padding changes no vector', async () => {
  const targets = ['we run a shop', 'a dog ran off fast and we run'].map((text) => ({ text, spans: [[0, 1]] }))
  const { graph, pooled, feeds } = await classifier({ isPadded: true }, targets)
  const session = await Session.load(toOnnx(graph, { pooled }), 'cpu')
  const found = await session.run({
    ...feeds,
    ...Object.fromEntries([...graph.parameters].map(([{ name }, start]) => [name, start]))
  })
  const alone = await new Encoder(tiny, { layers: LAYERS, precision: 'float32' }, 'cpu').encode(targets)
  expect([...found.pooled.data]).toEqual([...stack(alone).data].map((value) => expect.closeTo(value, 4)))
})

describe('a tiny transformer is tuned until it fits', () => {
  const targets = ['we run a shop', 'he ran a shop', 'a dog ran off', 'it ran off fast'].map((text) => ({
    text,
    spans: [[text.search(/r[au]n/), text.search(/r[au]n/) + 3]]
  }))

  test.each([
    ['cpu', 'in full', {}],
    ['cpu', 'in its upper layer', { from: 3 }],
    ['cpu', 'with LoRA', { from: 1, rank: 4 }],
    ['webgpu', 'in full', {}]
  ])('on %s %s', async (provider, name, settings) => {
    const { loss, feeds, tuningOf } = await classifier(settings, targets)
    const trainer = await Trainer.create(loss, provider, { clip: 1 })
    for (let step = 0; step < (provider === 'cpu' ? 120 : 30); step++) await trainer.step(feeds, 0.02)
    const classesBy = async (transformer) =>
      (await new Encoder(transformer, { layers: LAYERS, precision: 'float32' }, 'cpu').encode(targets)).map((vector) =>
        vector.indexOf(Math.max(...vector))
      )
    expect(await classesBy(tiny)).not.toEqual([0, 1, 2, 3])
    expect(await classesBy(await withTuning(tiny, tuningOf(await trainer.weights()), name))).toEqual([0, 1, 2, 3])
    await trainer.close()
  })
})

describe('the system best', () => {
  const withTest = () =>
    projectWith(
      CORPUS.filter(({ lemma }) => lemma === 'tell').map((record) => ({
        ...record,
        split: { d10: 'dev', d11: 'test' }[record.document] ?? 'train'
      }))
    )

  test('stops within its minutes, and predicts nothing that it learned from', async () => {
    const project = await withTest()
    const round = await train(
      project,
      {
        system: 'best',
        device: 'cpu',
        minutes: 0.03,
        options: { encoder: fixture('tiny-bert'), passes: 1000, tune: 'lora' }
      },
      new Job()
    )
    expect(Number(/for ([\d,]+) step/.exec(round.remark)[1].replace(',', ''))).toBeLessThan(5000)
    expect(round.remark).toContain('held-out items')
    expect(evaluate(project, { split: 'train' })).toMatchObject({ items: 90, unanswered: 90 })
    expect(evaluate(project, { split: 'test' })).toMatchObject({ items: 9, unanswered: 0 })
  })

  test('goes on from its checkpoint after a kill, and ends as if nothing had happened', async () => {
    const [killed, whole, cache] = [await withTest(), await withTest(), scratch('cache')]
    const args = ({ file }) => [
      'train',
      file,
      '--system',
      'best',
      '--encoder',
      fixture('tiny-bert'),
      '--tune',
      'full',
      '--passes',
      '25',
      '--rate',
      '0.003',
      '--device',
      'cpu',
      '--json'
    ]
    const env = { ...process.env, TROPONYM_CACHE: cache }
    const child = spawn(process.execPath, [CLI, ...args(killed)], { env, stdio: 'ignore' })
    await vi.waitFor(
      () =>
        expect(
          fs.readdirSync(path.join(cache, 'checkpoints')).filter((name) => name.endsWith('.safetensors'))
        ).toHaveLength(1),
      { timeout: 120_000, interval: 5 }
    )
    child.kill('SIGKILL')
    await once(child, 'exit')
    expect(killed.setting('activeRound')).toBeNull()
    expect(JSON.parse(run(args(killed), { env }).stdout).remark).toMatch(/going on from step [1-9]/)
    expect(JSON.parse(run(args(whole), { env }).stdout).remark).not.toContain('going on')
    expect(recordsOf(killed, { split: 'test' })).toEqual(recordsOf(whole, { split: 'test' }))
  })
})
