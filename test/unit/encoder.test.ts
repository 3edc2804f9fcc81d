import fs from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { Job } from '../../src/core/job.ts'
import { chooseDevice } from '../../src/core/nn/devices.ts'
import { Encoder } from '../../src/core/nn/encoder.ts'
import { findModel } from '../../src/core/nn/hub.ts'
import { toSequences } from '../../src/core/nn/sequences.ts'
import { Session } from '../../src/core/nn/session.ts'
import { dot, toUnitLength } from '../../src/core/nn/tensor.ts'
import { Transformer } from '../../src/core/nn/transformer.ts'
import { VectorCache } from '../../src/core/nn/vector-cache.ts'
import { CORPUS } from '../corpus.ts'
import { fixture, item, MINILM, scratch } from '../support.ts'

const reference = JSON.parse(fs.readFileSync(fixture('reference.json'), 'utf8'))
const open = async (name) => new Transformer(await findModel(name, new Job()))
const cosine = (a, b) => dot(toUnitLength(a.slice()), toUnitLength(b.slice()))
const tiny = await open(fixture('tiny-bert'))
const tinyEncoder = (provider = 'cpu', layers = [2, 3]) => new Encoder(tiny, { layers, precision: 'float32' }, provider)

describe.each(Object.entries(reference.models))('%s', (name, { layers, ids, starts }) => {
  test('gives the ids and vectors of transformers, and nearly those in 8 bits', async () => {
    const transformer = await open(name)
    expect(toSequences(transformer, reference.targets).map((sequence) => sequence.ids)).toEqual(ids)
    const [exact, quick] = ['float32', 'int8'].map(
      (precision) => new Encoder(transformer, { layers, precision }, 'cpu')
    )
    const vectors = await exact.encode(reference.targets)
    vectors.forEach((vector, index) =>
      expect(Array.from(vector.slice(0, 24))).toEqual(starts[index].map((value) => expect.closeTo(value, 3)))
    )
    for (const [index, vector] of (await quick.encode(reference.targets)).entries())
      expect(cosine(vector, vectors[index])).toBeGreaterThan(0.99)
    await Promise.all([exact.close(), quick.close()])
  })
})

test('half precision gives nearly the same vectors', async () => {
  const half = new Encoder(tiny, { layers: [2, 3], precision: 'float16' }, 'cpu')
  expect(
    cosine((await half.encode(CORPUS.slice(0, 1)))[0], (await tinyEncoder().encode(CORPUS.slice(0, 1)))[0])
  ).toBeCloseTo(1, 4)
})

describe('batches', () => {
  test("a sentence's vector does not depend on its batch-mates", async () => {
    const encoder = new Encoder(await open(MINILM), { layers: [3, 4, 5], precision: 'int8' }, 'cpu')
    const together = await encoder.encode(CORPUS)
    for (const index of [0, 77, 200]) expect((await encoder.encode([CORPUS[index]]))[0]).toEqual(together[index])
  })

  test('a sentence is read once for all its targets, and special tokens in it stay text', () => {
    const [first, second] = [item('[we] run [SEP', 'x'), item('we [run] [SEP', 'x')].map(({ spans }) => ({
      text: 'we run [SEP]',
      spans: spans.slice(0, 1)
    }))
    const sequences = toSequences(tiny, [first, second])
    expect(sequences).toMatchObject([
      {
        targets: [
          { index: 0, rows: [1] },
          { index: 1, rows: [2] }
        ]
      }
    ])
    expect(sequences[0].ids.filter((id) => id === tiny.tokenizer.frame[1])).toHaveLength(1)
  })

  test('a long sentence is windowed around its target', async () => {
    const long = item(`${'the dog '.repeat(300)}we [run] fast ${'a shop '.repeat(300)}`, 'run')
    const [{ ids, targets }] = toSequences(tiny, [long])
    expect(ids).toHaveLength(64)
    expect(ids[targets[0].rows[0]]).toBe(tiny.tokenizer.tokenize('run')[0].id)
    expect(Math.abs(targets[0].rows[0] - 32)).toBeLessThan(10)
    expect((await tinyEncoder().encode([long]))[0].every(Number.isFinite)).toBe(true)
  })

  test('running out of memory halves the batch', async () => {
    const [expected, real] = [await tinyEncoder().encode(CORPUS), Session.prototype.run]
    const limited = vi.spyOn(Session.prototype, 'run').mockImplementation(function (feeds) {
      return feeds.positions.data.length > 150
        ? Promise.reject(new Error('Failed to allocate memory for requested buffer'))
        : real.call(this, feeds)
    })
    const vectors = await tinyEncoder().encode(CORPUS)
    expect(limited.mock.settledResults.some(({ type }) => type === 'rejected')).toBe(true)
    limited.mockRestore()
    vectors.forEach((vector, index) => expect(cosine(vector, expected[index])).toBeCloseTo(1, 5))
  })
})

describe('the cache', () => {
  test('an interrupted run keeps its vectors, and other layers get other ones', async () => {
    vi.stubEnv('TROPONYM_CACHE', scratch('cache'))
    const totals = []
    const counting = { progress: async (_, done, total) => done === 0 && totals.push(total) }
    const interrupting = { progress: async (_, done) => done > 100 && Promise.reject(new Error('stopped')) }
    await expect(new VectorCache(tinyEncoder()).prepare(CORPUS, interrupting)).rejects.toThrow('stopped')
    await new VectorCache(tinyEncoder()).prepare(CORPUS, counting)
    await new VectorCache(tinyEncoder()).prepare(CORPUS, counting)
    await new VectorCache(tinyEncoder('cpu', [3])).prepare(CORPUS, counting)
    expect(totals).toEqual([expect.toSatisfy((left) => left > 0 && left < CORPUS.length - 100), CORPUS.length])
    vi.unstubAllEnvs()
  })
})

describe('WebGPU on the software renderer', () => {
  test('gives the vectors of the CPU', async () => {
    const { provider } = await chooseDevice('webgpu')
    const [expected, found] = [
      await tinyEncoder().encode(CORPUS.slice(0, 3)),
      await tinyEncoder(provider).encode(CORPUS.slice(0, 3))
    ]
    found.forEach((vector, index) => expect(cosine(vector, expected[index])).toBeCloseTo(1, 4))
  })

  test('is never taken for a GPU', async () => {
    expect(await chooseDevice('auto')).toEqual({
      provider: 'cpu',
      reason: expect.stringContaining('WebGPU is no faster')
    })
    await expect(chooseDevice('abacus')).rejects.toThrow('no device "abacus"')
  })
})
