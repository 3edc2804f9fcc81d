import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { goldFileOf, readWic, type WicPair } from '../formats/mcl-wic.ts'
import { wordnet } from '../lexicon/wordnet.ts'
import { seeded } from '../random.ts'
import { EncoderOptions, vectorsFor } from '../systems/encoder-options.ts'
import { Workshop } from '../systems/workshop.ts'
import { counted } from '../text.ts'
import { evaluateWic, pinWic, trainWic, WicOptions } from '../wic/model.ts'
import { subwordsOf } from '../wic/pooling.ts'
import { between, decimal } from '../wording.ts'
import { type Experiment, type FileBench, namesIn } from './experiment.ts'

/** Each changes one thing. */
const ARMS: Record<string, Partial<WicOptions>> = {
  'the default': {},
  'max pooling': { pooling: 'max' },
  'first subword': { pooling: 'first' },
  concatenated: { join: 'concatenate' },
  'no batch normalisation': { normalise: 'no' },
  'no swapping': { swap: 'no' },
  'no ensemble': { ensemble: 1 },
  'span prediction': { method: 'span' }
}

const Options = EncoderOptions.pick({ encoder: true }).extend({
  test: z
    .string()
    .optional()
    .describe('data files with gold, with commas between them; by default those beside the training file')
})

/** Those that are named, else every one in the training file's folder that has gold, else a tenth of the pairs. */
async function split(file: string, named: string[]): Promise<{ train: WicPair[]; tests: [name: string, WicPair[]][] }> {
  const train = await readWic(file, true)
  const beside = fs
    .readdirSync(path.dirname(file))
    .filter((name) => name.endsWith('.data') && name !== path.basename(file))
    .map((name) => path.join(path.dirname(file), name))
  const files = named.length > 0 ? named : beside.filter((one) => fs.existsSync(goldFileOf(one)))
  if (files.length > 0)
    return {
      train,
      tests: await Promise.all(
        files.map(async (one): Promise<[string, WicPair[]]> => [path.basename(one, '.data'), await readWic(one, true)])
      )
    }
  // Pairs share their first sentence, and go together.
  const { held = [], kept = [] } = Object.groupBy(train, ({ uses }) =>
    seeded('wic', uses[0].text)() < 0.1 ? 'held' : 'kept'
  )
  if (held.length === 0) throw new Error(`${file} has too few pairs to hold some out. Name a test file.`)
  return { train: kept, tests: [['held out', held]] }
}

export const wicExperiment: Experiment<z.infer<typeof Options>, FileBench> = {
  description: "Compares the word-in-context classifier's options, and span prediction, on MCL-WiC's files",
  reads: "MCL-WiC's training file X.data, with X.gold beside it",
  options: Options,
  async run({ encoder, test }, { file, job, device }) {
    const { train, tests } = await split(file, namesIn(test))
    await using workshop = new Workshop(wordnet, job, device)
    const shared = await pinWic(WicOptions.parse({ encoder }), workshop)
    const vectors = await vectorsFor(shared, workshop)
    // One pass over each sentence serves every way to pool.
    const uses = [train, ...tests.map(([, pairs]) => pairs)].flat().flatMap((pair) => pair.uses)
    await vectors.prepare(
      uses.flatMap((use) => [use, ...subwordsOf(vectors, use)]),
      job
    )

    const [rows, summary] = [
      [] as (string | number)[][],
      [
        `Trained on ${counted(train.length, 'pair')}, on the frozen encoder ${shared.encoder!.replace(/@.*/, '')}. Each row but the first changes one thing.`
      ]
    ]
    for (const [name, own] of Object.entries(ARMS)) {
      workshop.job = job.within(name)
      const [model, cells] = [await trainWic(train, { ...shared, ...own }, 1, workshop), [] as number[]]
      for (const [set, pairs] of tests) {
        const { accuracy, interval, baseline, spans } = await evaluateWic(pairs, model, workshop)
        cells.push(accuracy)
        if (rows.length === 0)
          summary.push(
            `On ${set}, ${counted(pairs.length, 'pair')}, the default's 95% interval is ${between(interval)}, and the commoner answer has ${decimal(baseline)}.`
          )
        if (spans)
          summary.push(
            `On the pairs of ${set} that mean the same, the best span is on the target in ${decimal(spans.found)}%, where chance gives ${decimal(spans.chance)}%.`
          )
      }
      rows.push([name, ...cells])
    }
    return {
      title: 'Word in context',
      summary,
      tables: [
        { title: 'Accuracy', columns: [{ header: 'model' }, ...tests.map(([header]) => ({ header, digits: 1 }))], rows }
      ],
      plots: []
    }
  }
}
