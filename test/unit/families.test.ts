// Each family against the values that bench/reference-values.py got from transformers.
import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { Job } from '../../src/core/job.ts'
import { Encoder } from '../../src/core/nn/encoder.ts'
import { gradients } from '../../src/core/nn/gradients.ts'
import { findModel } from '../../src/core/nn/hub.ts'
import { add, crossEntropy, gather, RULED_OUT, total } from '../../src/core/nn/ops.ts'
import { toSequences } from '../../src/core/nn/sequences.ts'
import { Session } from '../../src/core/nn/session.ts'
import { dot, indices, stack, toUnitLength, zeros } from '../../src/core/nn/tensor.ts'
import { Trainer } from '../../src/core/nn/trainer.ts'
import { Transformer } from '../../src/core/nn/transformer.ts'
import { tunable, withTuning } from '../../src/core/nn/tuning.ts'
import { seeded } from '../../src/core/random.ts'
import { fixture, scratch } from '../support.ts'

const reference = JSON.parse(fs.readFileSync(fixture('reference.json'), 'utf8'))
const LAYERS = [2, 3]
const open = async (model) => new Transformer(await findModel(model, new Job()))
const encoded = (transformer, precision = 'float32', provider = 'cpu') =>
  new Encoder(transformer, { layers: LAYERS, precision }, provider).encode(reference.long)

async function classifier(transformer, settings) {
  const sequences = toSequences(transformer, reference.long)
  const model = await tunable(
    transformer,
    { layers: LAYERS, dropout: 0, isFrozenInt8: false, ...settings },
    sequences,
    seeded(1)
  )
  const right = stack([0, 1].map((use) => Array.from({ length: 16 }, (_, choice) => (choice === use ? 0 : RULED_OUT))))
  const loss = total(crossEntropy(model.pooled, model.graph.input('right', ['uses', 16])))
  return { ...model, loss, feeds: { ...model.feedsOf(sequences).feeds, right } }
}

describe.each(Object.entries(reference.families))('%s, from shards in bfloat16', (name, expected) => {
  const tiny = () => open(fixture(`tiny-${name}`))

  test.each(['cpu', 'webgpu'])('gives the same vectors on %s', async (provider) => {
    const transformer = await tiny()
    expect(transformer.files.weights.length).toBeGreaterThan(1)
    expect([...stack(await encoded(transformer, 'float32', provider)).data]).toEqual(
      expected.vectors.map((value) => expect.closeTo(value, 3))
    )
  })

  test('gives like ones in int8 and float16', async () => {
    const transformer = await tiny()
    const [exact] = await encoded(transformer)
    for (const precision of ['int8', 'float16'])
      expect(
        dot(toUnitLength((await encoded(transformer, precision))[0]), toUnitLength(exact)),
        precision
      ).toBeGreaterThan(0.98)
  })

  test('has the same gradient for every weight', async () => {
    const transformer = await tiny()
    const { graph, loss, feeds } = await classifier(transformer, { from: 0, rank: 0 })
    const parameters = [...graph.parameters]
    const outputs = gradients(
      loss,
      parameters.map(([value]) => value)
    ).map((gradient, at) => [`d ${parameters[at][0].name}`, gradient])
    const session = await Session.of(graph, Object.fromEntries(outputs), 'cpu')
    const found = await session.run({
      ...feeds,
      ...Object.fromEntries(parameters.map(([value, start]) => [value.name, start]))
    })
    for (const [weight, length] of Object.entries(expected.gradients)) {
      const { data } = found[`d ${weight === transformer.architecture.words ? 'word rows' : weight}`]
      expect(Math.sqrt(dot(data, data)), weight).toBeCloseTo(length, 2)
    }
  })

  test('fits with LoRA, and keeps that when the additions are merged', async () => {
    const transformer = await tiny()
    const { loss, feeds } = await classifier(transformer, { from: 1, rank: 4 })
    const trainer = await Trainer.create(loss, 'cpu', { clip: 1 })
    for (let step = 0; step < 60; step++) await trainer.step(feeds, 0.02)
    const classesBy = async (model) => (await encoded(model)).map((vector) => vector.indexOf(Math.max(...vector)))
    expect(await classesBy(transformer)).not.toEqual([0, 1])
    expect(await classesBy(await withTuning(transformer, await trainer.weights(), name))).toEqual([0, 1])
    await trainer.close()
  })
})

test("SmolLM2's own weights and tokenizer give the same vectors", async () => {
  const { layers, ids, starts } = reference.decoder
  const transformer = await open('HuggingFaceTB/SmolLM2-135M-Instruct')
  expect(toSequences(transformer, reference.targets).map((sequence) => sequence.ids.slice(0, -1))).toEqual(ids)
  const encoder = new Encoder(transformer, { layers, precision: 'float32' }, 'cpu')
  expect((await encoder.encode(reference.targets)).map((vector) => Array.from(vector.slice(0, 24)))).toEqual(
    starts.map((own) => own.map((value) => expect.closeTo(value, 2)))
  )
  await encoder.close()
})

test('a graph with over 2 GB of weights runs', async () => {
  const session = await Session.build('cpu', (graph) => {
    const rows = graph.input('rows', ['rows'], 'int32')
    const tables = [1, 2, 4].map((value) => {
      const table = zeros(190_000, 1000)
      table.data[table.data.length - 1] = value
      return gather(graph.constant(table), rows)
    })
    return { sum: tables.reduce((a, b) => add(a, b)) }
  })
  expect((await session.run({ rows: indices([189_999]) })).sum.data.at(-1)).toBe(7)
  await session.close()
})

test('a shard cannot lie outside its folder, and an unsupported setting is named', async () => {
  const changed = (file, from, to) => {
    const folder = scratch('model')
    fs.cpSync(fixture('tiny-llama'), folder, { recursive: true })
    fs.writeFileSync(`${folder}/${file}`, fs.readFileSync(`${folder}/${file}`, 'utf8').replace(from, to))
    return open(folder)
  }
  await expect(changed('model.safetensors.index.json', '"model-', '"../model-')).rejects.toThrow('is damaged')
  await expect(changed('config.json', '"llama3"', '"yarn"')).rejects.toThrow('unsupported rope_parameters.rope_type')
})
