// Our encoder and trainer beside PyTorch, on the same sentences, layers and threads, in turns.
// PYTHON names an interpreter that has torch and transformers.
import { execFileSync } from 'node:child_process'
import os from 'node:os'
import path from 'node:path'
import { median, range } from 'd3'
import { Job } from '../src/core/job.ts'
import { Encoder } from '../src/core/nn/encoder.ts'
import { findModel } from '../src/core/nn/hub.ts'
import { toSequences } from '../src/core/nn/sequences.ts'
import { Transformer } from '../src/core/nn/transformer.ts'
import { ROBERTA } from '../src/core/systems/encoder-options.ts'
import { benchmarkProject, exported, runSteps, show, written } from './harness.ts'
import { timeTraining } from './training-step.ts'

const [LAYERS, TURNS] = [[7, 8, 9], 3]

const transformer = new Transformer(await findModel(ROBERTA, new Job()))
const records = await exported(await benchmarkProject('speed'), '--split', 'train')

function pytorch(task: object): Record<string, number> {
  const job = written('pytorch.json', [
    { ...task, folder: transformer.files.folder, layers: LAYERS, threads: os.availableParallelism() }
  ])
  return JSON.parse(
    execFileSync(process.env.PYTHON ?? 'python3', [path.join(import.meta.dirname, 'speed.py'), job], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore']
    })
  )
}

function report(name: string, turns: Record<string, number>[]): void {
  for (const contender of Object.keys(turns[0]!)) {
    const ratios = turns.map((turn) => turn[contender]! / turn['PyTorch float32']!)
    show(`${name}, ${contender}`, {
      perSecond: median(turns, (turn) => turn[contender]),
      ratio: median(ratios),
      ratios
    })
  }
}

await runSteps({
  async encoding() {
    const sentences = new Set([...new Set(records.map(({ text }) => text))].filter((_, index) => index % 50 === 0))
    const targets = records.filter(({ text }) => sentences.has(text)).map(({ text, spans }) => ({ text, spans }))
    show('encoding', {
      sentences: sentences.size,
      tokens: toSequences(transformer, targets).flatMap(({ ids }) => ids).length
    })
    const turns = []
    for (const _ of range(TURNS)) {
      const turn = pytorch({ encode: targets })
      for (const precision of ['float32', 'int8'] as const) {
        const encoder = new Encoder(transformer, { layers: LAYERS, precision }, 'cpu')
        await encoder.encode(targets.slice(0, 40))
        const start = performance.now()
        await encoder.encode(targets)
        turn[`ours ${precision}`] = (1000 * sentences.size) / (performance.now() - start)
        await encoder.close()
      }
      turns.push(turn)
    }
    report('sentences', turns)
  },

  async training() {
    const firsts = new Map(records.slice(0, 9000).map((record) => [record.text, record]))
    const batch = toSequences(transformer, [...firsts.values()])
      .filter(({ ids }) => ids.length === 32)
      .slice(0, 48)
    for (const [name, from] of [
      ['upper', 7],
      ['full', 0]
    ] as const) {
      const turn = pytorch({ train: batch, from })
      for (const isFrozenInt8 of from > 0 ? [false, true] : [false]) {
        const { speed } = await timeTraining(
          transformer,
          { layers: LAYERS, from, rank: 0, dropout: 0.1, isFrozenInt8 },
          batch,
          'cpu',
          5
        )
        turn[isFrozenInt8 ? 'ours, frozen layers in int8' : 'ours float32'] = speed
      }
      report(`training tokens, ${name}`, [turn])
    }
  }
})
