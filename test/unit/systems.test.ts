// For each system, a test that fails if its own idea is switched off.
import { gzipSync } from 'node:zlib'
import { maxIndex, range, sum } from 'd3'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { Job } from '../../src/core/job.ts'
import { wordnet } from '../../src/core/lexicon/wordnet.ts'
import { Safetensors } from '../../src/core/nn/safetensors.ts'
import { bytesOf } from '../../src/core/nn/tensor.ts'
import { readWordVectors } from '../../src/core/nn/word-vectors.ts'
import { seeded } from '../../src/core/random.ts'
import { inTurn } from '../../src/core/systems/cross/consec.ts'
import { pairsFor, pairsOf } from '../../src/core/systems/cross/pairs.ts'
import { byNeighbourhood, neighbourhoods } from '../../src/core/systems/cross/sandwich.ts'
import { trainSvm } from '../../src/core/systems/ims/svm.ts'
import { parseOptions, systemNamed, SYSTEMS } from '../../src/core/systems/index.ts'
import { distinctEntries } from '../../src/core/systems/space.ts'
import { DAMPING, PageRank } from '../../src/core/systems/ukb/page-rank.ts'
import { Workshop } from '../../src/core/systems/workshop.ts'
import { train } from '../../src/core/training/train.ts'
import { evaluate } from '../../src/core/views/evaluate.ts'
import { CORPUS, RUN_DIRECT, RUN_MOVE } from '../corpus.ts'
import { fixture, item, MINILM, projectWith, scratch } from '../support.ts'

const workshop = new Workshop(wordnet, new Job(), 'cpu')
afterAll(() => workshop.close())

const asUse = ({ gold, ...record }) => ({ pos: 'verb', ...record, senses: gold })
const tagged = (text, lemma, gold, pos = 'verb') => asUse(item(text, lemma, gold, { pos }))
const senseId = (lemma, number, pos = 'verb') => wordnet.candidates({ lemma, pos })[number - 1].id
const RUNS = CORPUS.filter(({ lemma }) => lemma === 'run')

async function fitted(name, uses = [], given = {}) {
  const system = systemNamed(name)
  const parsed = parseOptions(name, given)
  const options = (await system.pin?.(parsed, workshop)) ?? parsed
  const bytes = await system.fit(
    { uses, validation: [], entries: distinctEntries(uses), seed: 1, stage: name },
    options,
    workshop
  )
  const model = await system.load(bytes, options, workshop)
  const scores = async (one) => (await model.score([one]))[0]
  return { bytes, scores, number: async (one) => maxIndex(await scores(one)) + 1 }
}

describe('through a project', () => {
  const SMALL = { encoder: fixture('tiny-bert'), passes: 1, epochs: 1 }
  const records = RUNS.map((record) => ({ ...record, split: record.document === 'd11' ? 'test' : 'train' }))

  test.each([...SYSTEMS].filter(([name]) => name !== 'ukb'))(
    '%s makes a round, and a costly one predicts nothing that it learned from',
    async (name, system) => {
      const project = await projectWith(records)
      const options = Object.fromEntries(Object.entries(SMALL).filter(([option]) => option in system.options.shape))
      const round = await train(project, { system: name, options, device: 'cpu', folds: name !== 'ewiser' }, new Job())
      expect(round.itemsPerSecond).toBeGreaterThan(0)
      expect(evaluate(project, { split: 'test' })).toMatchObject({ items: 8, unanswered: 0 })
      expect(evaluate(project, { split: 'train' }).unanswered).toBe(system.isCostly || name === 'ewiser' ? 88 : 0)
      expect(round.remark?.includes('too costly') ?? false).toBe(system.isCostly ?? false)
    }
  )

  test('consec goes on from glossbert, unless that learned from other tags', async () => {
    const project = await projectWith(records)
    const trained = (system, seed) =>
      train(
        project,
        { system, seed, device: 'cpu', options: { encoder: SMALL.encoder, passes: 1, tune: 'lora' } },
        new Job()
      )
    await trained('glossbert', 1)
    expect((await trained('consec', 1)).remark).toContain('went on from round 1')
    expect((await trained('consec', 2)).remark).not.toContain('went on from')
  })
})

describe('from the lexicon alone', () => {
  const bank = (text) => tagged(text, 'bank', [], 'noun')

  test('lesk follows the words of a gloss, and extended-lesk those of its neighbours too', async () => {
    const [lesk, extended] = [await fitted('lesk'), await fitted('extended-lesk')]
    expect(await lesk.number(bank('The [bank] accepts deposits.'))).toBe(2)
    expect(await lesk.number(bank('The [bank] was sloping land.'))).toBe(1)
    // A credit union is a kind of bank, and nothing of it stands in the bank's own gloss.
    const [plain, wide] = [
      await lesk.scores(bank('A [bank] is cooperative.')),
      await extended.scores(bank('A [bank] is cooperative.'))
    ]
    expect(wide[1] - plain[1]).toBeGreaterThan(2)
    expect(maxIndex(wide)).toBe(1)
  })

  test('PageRank agrees with the exact solution', () => {
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { minLength: 4, maxLength: 40 }),
        fc.nat(11),
        (edges, seed) => {
          const neighbours = range(12).map(
            (node) => new Set(edges.flatMap(([a, b]) => (a === b ? [] : a === node ? b : b === node ? a : [])))
          )
          const lists = neighbours.map((own, node) => (own.size > 0 ? [...own] : [node]))
          let exact = range(12).fill(0)
          for (const _ of range(300))
            exact = lists.map(
              (own, node) =>
                (1 - DAMPING) * Number(node === seed) +
                DAMPING * sum(own, (other) => exact[other] / lists[other].length)
            )
          // At this tolerance one push alone is off in the third decimal.
          const pageRank = new PageRank(neighbours, 2e-4)
          const ranks = pageRank.ranks(
            pageRank.push([[seed, 1]]),
            range(12).map((node) => [node, pageRank.push([[node, 1]])])
          )
          expect(ranks).toEqual(exact.map((rank) => expect.closeTo(rank, 4)))
        }
      ),
      { seed: 7 }
    )
  })

  test("ukb follows the context through the graph, and the train tags' counts", async () => {
    const ukb = await fitted('ukb')
    expect(await ukb.number(bank('The [bank] lent money on a mortgage.'))).toBe(2)
    expect(await ukb.number(bank('The [bank] of the river was steep.'))).toBe(1)
    const counted = await fitted('ukb', Array(50).fill({ ...bank('A [bank].'), senses: [senseId('bank', 4, 'noun')] }))
    expect(await counted.number(bank('The [bank].'))).toBe(4)
  })
})

/** Pairs with the same words at the same distances, which differ only in their side of the verb. */
const MIRRORED = ['dog', 'man', 'girl', 'horse', 'cook', 'boy'].flatMap((who) => [
  tagged(`${who} [runs] shop`, 'run', RUN_DIRECT),
  tagged(`shop [runs] ${who}`, 'run', RUN_MOVE)
])

describe('from words', () => {
  test("the SVM's weights are the optimum", () => {
    // Apart from the bias the two are mirror images, so w minimises w² + 2C(1 − w)².
    const weights = trainSvm([Int32Array.of(0, 1), Int32Array.of(0, 2)], [true, false], 3, 1, seeded(1))
    expect([...weights]).toEqual([0, 2 / 3, -2 / 3].map((value) => expect.closeTo(value, 1)))
  })

  test('ims and bilstm read the order of words, static cannot, and ims has the first sense for a new lemma', async () => {
    const [direct, move] = [tagged('nurse [runs] shop', 'run'), tagged('shop [runs] nurse', 'run')]
    for (const name of ['ims', 'bilstm']) {
      const { number } = await fitted(name, MIRRORED)
      expect([await number(direct), await number(move), await number(tagged('We [told] them.', 'tell'))], name).toEqual(
        [4, 1, 1]
      )
    }
    const { scores } = await fitted('static', MIRRORED)
    expect([...(await scores(direct))]).toEqual([...(await scores(move))].map((score) => expect.closeTo(score, 4)))
  })

  test("static takes a word that it never learned from by the user's vectors", async () => {
    const vectors = scratch('vectors.txt', '4 3\nshop 1 0 0\nhill 0 1 0\nzork 0.9 0 0.1\nblip 0 0.9 0.1\n')
    const lessons = range(8).flatMap(() => [
      tagged('[runs] shop', 'run', RUN_DIRECT),
      tagged('[runs] hill', 'run', RUN_MOVE)
    ])
    const { number } = await fitted('static', lessons, { vectors })
    expect([await number(tagged('[runs] zork', 'run')), await number(tagged('[runs] blip', 'run'))]).toEqual([4, 1])
  })

  test('files of word vectors read alike in every form, and a damaged one is refused', async () => {
    const text = 'Shop 3 0 4\r\nshop 1 1 1\r\n. . . 0 1 0\r\n'
    const binary = Buffer.concat([Buffer.from('1 3\nShop '), bytesOf(Float32Array.of(3, 0, 4)), Buffer.from('\n')])
    for (const file of [
      scratch('a.txt', text),
      scratch('a.vec', `\uFEFF3 3\n\n${text}`),
      scratch('a.txt.gz', gzipSync(text)),
      scratch('a.bin', binary)
    ])
      expect([...(await readWordVectors(file)).get('shop')], file).toEqual(
        [0.6, 0, 0.8].map((value) => expect.closeTo(value * Math.sqrt(3), 5))
      )
    await expect(readWordVectors(scratch('a.txt', 'shop 1 2 3\nhill 1 x 3\n'))).rejects.toThrow(
      'entry 2 is not a word and 3 numbers'
    )
    await expect(readWordVectors(scratch('a.bin', text))).rejects.toThrow('holds no word vectors')
  })
})

describe('from an encoder', () => {
  const lessons = RUNS.map(asUse)

  test('classifier learns senses, and only ewiser passes them on to a troponym', async () => {
    const [plain, wise] = [
      await fitted('classifier', lessons, { encoder: MINILM }),
      await fitted('ewiser', lessons, { encoder: MINILM, weight: 1 })
    ]
    expect([
      await plain.number(tagged('The widow [runs] a pharmacy.', 'run')),
      await plain.number(tagged('The thief [ran] down the street.', 'run'))
    ]).toEqual([4, 1])
    // Sprinting is a way to run, and no lesson has that verb. It has one sense, so its score is all that can be seen.
    const sprint = tagged('The thief [sprinted] down the street.', 'sprint')
    expect([...(await plain.scores(sprint))]).toEqual([0])
    expect((await wise.scores(sprint))[0]).toBeGreaterThan(0.1)
  })

  test('bem changes both of its encoders, each in its own way', async () => {
    const file = Safetensors.from(
      (await fitted('bem', lessons, { encoder: fixture('tiny-bert'), passes: 1 })).bytes,
      'bem'
    )
    const name = 'encoder.layer.2.output.dense.weight'
    const all = [
      (await workshop.transformer(fixture('tiny-bert'))).tensor(name),
      file.tensor(`use:${name}`),
      file.tensor(`gloss:${name}`)
    ]
    expect(new Set(all.map(({ data }) => data.join())).size).toBe(3)
  })

  test('a cross-encoder reads the marked sentence and the gloss as one sequence', async () => {
    const transformer = await workshop.transformer(MINILM)
    const ids = (text) => transformer.tokenizer.tokenize(text).map(({ id }) => id)
    const [pair] = pairsOf(
      transformer,
      wordnet,
      [
        {
          use: tagged('Now they [called] it [off] again today', 'call_off'),
          synsets: [wordnet.sense('call_off%2:41:00::').synset]
        }
      ],
      { context: 2, gloss: 4, note: 9 }
    )
    expect(pair.ids).toEqual([101, ...ids('they <called> it <off> again'), 102, ...ids('cancel, call off'), 102])
    expect(pair.targets[1].rows.map((row) => pair.ids[row])).toEqual(ids('called off'))
  })

  test('a decoder reads the gloss after a second BOS, and is summed up at its end', async () => {
    const transformer = await workshop.transformer(fixture('tiny-llama'))
    const ids = (text) => transformer.tokenizer.tokenize(text).map(({ id }) => id)
    const [pair] = pairsFor(transformer, tagged('we [run] it', 'run'), ['a shop'], { context: 9, gloss: 9 })
    expect(pair).toMatchObject({
      ids: [2, ...ids('we <run> it'), 2, ...ids('a shop'), 3],
      summary: pair.ids.length - 1
    })
  })

  test('glossbert tells senses apart by their glosses, with no help from frequency', async () => {
    const { number } = await fitted('glossbert', lessons, { encoder: MINILM, passes: 1, layers: 1, frequency: 'no' })
    expect([
      await number(tagged('The widow [runs] a pharmacy.', 'run')),
      await number(tagged('The thief [ran] down the street.', 'run'))
    ]).toEqual([4, 1])
  })

  /** Stands in for the model, to show what it is asked. It likes the glosses that match. */
  function recording(liked) {
    const asked = []
    const ask = async (questions) =>
      questions.map(
        (one) =>
          asked.push(one) && Float32Array.from(one.synsets, (id) => Number(liked.test(wordnet.synset(id).definition)))
      )
    return { asked, ask, prior: () => 0 }
  }

  test('consec resolves the less ambiguous words first, and reads their glosses with the next', async () => {
    const judge = recording(/surgery|healthcare/)
    await inTurn.score([tagged('The surgeon [runs] a clinic.', 'run')], judge, workshop)
    const surgeon = expect.stringMatching(/^surgeon: a physician/)
    expect(judge.asked.map(({ use: { lemma }, notes }) => [lemma, notes])).toEqual([
      ['clinic', [surgeon]],
      ['run', [surgeon, expect.stringMatching(/^clinic: a healthcare facility/)]]
    ])
  })

  test("sandwich's neighbourhoods are disjoint for every verb, and a neighbour can decide", async () => {
    const all = wordnet.lemmas('verb').map((lemma) => neighbourhoods(wordnet, { lemma, pos: 'verb' }).flat())
    expect(all.filter((synsets) => new Set(synsets).size < synsets.length)).toEqual([])
    expect(sum(all, ({ length }) => length)).toBeGreaterThan(50_000)
    // "Be in charge of" defines the hypernym of run 4.
    const [scores] = await byNeighbourhood.score(
      [tagged('She [runs] it.', 'run')],
      recording(/be in charge of$/),
      workshop
    )
    expect(maxIndex(scores)).toBe(3)
  })
})
