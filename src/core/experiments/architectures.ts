// Encoders against decoders as cross-encoders, under one protocol, by accuracy, time and energy.
import { maxIndex, mean, range } from 'd3'
import { z } from 'zod'
import { cohenKappa } from '../analysis/agreement.ts'
import { scoreOf } from '../analysis/scores.ts'
import { Meter } from '../energy/meter.ts'
import type { FindingsTable, Plot } from '../findings.ts'
import { withoutHints } from '../lexicon/hints.ts'
import { normalLemma } from '../lexicon/lexicon.ts'
import { usesOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import { TwoWayOptions } from '../systems/cross/two-way.ts'
import { ROBERTA } from '../systems/encoder-options.ts'
import { systemFor } from '../systems/index.ts'
import { distinctEntries } from '../systems/space.ts'
import type { Fitting } from '../systems/system.ts'
import { Workshop } from '../systems/workshop.ts'
import { counted } from '../text.ts'
import { hideItems } from '../training/stored-models.ts'
import type { Outcome } from '../views/outcomes.ts'
import { between, decimal } from '../wording.ts'
import { type Bench, type Experiment, namesIn } from './experiment.ts'
import { splitForExperiment } from './held-out.ts'

const VALIDATION = 0.05

const Options = TwoWayOptions.pick({
  tune: true,
  layers: true,
  rate: true,
  passes: true,
  batch: true,
  minutes: true,
  context: true
}).extend({
  encoders: z
    .string()
    .default(`${ROBERTA}, HuggingFaceTB/SmolLM2-135M-Instruct`)
    .describe('the models, with commas between them'),
  hints: z.enum(['yes', 'no', 'both']).default('yes').describe("whether a word's part of speech narrows its senses"),
  items: z.coerce.number().int().min(1).default(500).describe('the most held-out items to score on'),
  lemmas: z.string().optional().describe('to keep to, with commas between them')
})
type Options = z.infer<typeof Options>

/** Trains one model, and scores it and its untrained start. */
async function tryModel(
  encoder: string,
  hasHints: boolean,
  fitting: Fitting,
  held: Outcome[],
  given: object,
  { project, job, device }: Bench
) {
  const name = encoder.replace(/[\\/]$/, '').replace(/^.*[\\/]/, '') + (hasHints ? '' : ', no hints')
  const [system, lexicon] = [
    systemFor({ system: 'cross-encoder', hasHints }),
    hasHints ? project.lexicon : withoutHints(project.lexicon)
  ]
  const uses = usesOf(
    project,
    held.map(({ item }) => item)
  )
  /** A workshop each, so that one model's memory is free before the next. */
  async function run(changes: object, stage: string) {
    await using workshop = new Workshop(lexicon, job.within(`${name}, ${stage}`), device)
    hideItems(workshop, project.items().all, Infinity)
    const options = await system.pin!(TwoWayOptions.parse({ ...given, ...changes, encoder }), workshop)
    const { weightCount, architecture } = await workshop.transformer(options.encoder as string)
    using training = new Meter()
    const bytes = await system.fit({ ...fitting, ...('passes' in changes && { validation: [] }) }, options, workshop)
    const cost = await training.read(workshop)
    const model = await system.load(bytes, options, workshop)
    using tagging = new Meter()
    const scores = await model.score(uses)
    const answers = scores.map((own, at) => lexicon.candidates(uses[at]!)[maxIndex(own)]!.id)
    const marks = held.map(({ document, baseline, tag }, at) => ({
      document,
      baseline,
      isAnswered: true,
      credit: Number(tag.includes(answers[at]!))
    }))
    const sequences = scores.flatMap((own, at) =>
      lexicon.candidates(uses[at]!).map(({ id }, place) => 100 * Number(own[place]! > 0 === held[at]!.tag.includes(id)))
    )
    return {
      cost,
      answers,
      marks,
      weightCount,
      tagging: await tagging.read(workshop),
      score: scoreOf(marks),
      bySequence: mean(sequences)!,
      isDecoder: architecture.bos !== undefined,
      remark: workshop.remarks.join(' ')
    }
  }
  const untrained = (await run({ passes: 0 }, 'untrained')).score.f1
  const chance = mean(held, ({ item, tag }) => (100 * tag.length) / lexicon.candidates(item).length)!
  return { name, untrained, chance, ...(await run({}, 'trained')) }
}
type Result = Awaited<ReturnType<typeof tryModel>>

function tablesOf(results: Result[], held: Outcome[]): FindingsTable[] {
  const columns = (headers: Record<string, number | undefined>) =>
    Object.entries(headers).map(([header, digits]) => ({ header, digits }))
  return [
    {
      title: 'Accuracy',
      caption:
        'By item, the candidate with the highest “true” wins. By sequence, each candidate is judged true or false alone, where always saying false already scores high.',
      columns: columns({
        model: undefined,
        kind: undefined,
        'weights (M)': 0,
        chance: 1,
        untrained: 1,
        'by item': 1,
        '95% interval': undefined,
        'by sequence': 1
      }),
      rows: results.map((one) => [
        one.name,
        one.isDecoder ? 'decoder' : 'encoder',
        one.weightCount / 1e6,
        one.chance,
        one.untrained,
        {
          value: one.score.f1,
          opens: { rows: held.filter((_, at) => one.marks[at]!.credit === 0).map(({ item }) => item.row) }
        },
        between(one.score.interval),
        one.bySequence
      ])
    },
    {
      title: 'Cost',
      columns: columns({
        model: undefined,
        'training (s)': 0,
        'training (Wh)': 2,
        'g CO₂e': 2,
        bounds: undefined,
        'items a second': 1,
        'Wh per 1,000 items': 2,
        energy: undefined
      }),
      rows: results.map(({ name, cost: { seconds, energy }, tagging }) => [
        name,
        seconds,
        1000 * energy.kwh,
        1000 * energy.co2eKg,
        between([1000 * energy.co2eKgBounds[0], 1000 * energy.co2eKgBounds[1]], 2),
        held.length / tagging.seconds,
        (1e6 * tagging.energy.kwh) / held.length,
        energy.measured ? 'measured' : 'estimated'
      ])
    },
    {
      title: "Cohen's kappa",
      columns: [{ header: 'model' }, ...results.map(({ name }) => ({ header: name, digits: 3 }))],
      rows: results.map((one) => [
        one.name,
        ...results.map((other) =>
          one === other ? null : cohenKappa(range(held.length).map((at) => [one.answers[at]!, other.answers[at]!]))
        )
      ])
    }
  ]
}

function plotOf(results: Result[]): Plot {
  const panel = (title: string, across: string, x: (result: Result) => number) => ({
    title,
    axes: [across, 'accuracy by item'] as [string, string],
    points: results.map((one, at) => ({ x: x(one), y: one.score.f1, label: one.name, colour: at + 1, hint: one.name }))
  })
  return {
    title: 'Accuracy against time and energy',
    caption: 'For the training and the tagging of the held-out items together.',
    panels: [
      panel('Time', 'seconds', ({ cost, tagging }) => cost.seconds + tagging.seconds),
      panel(
        'Energy',
        results.every(({ cost }) => cost.energy.measured) ? 'Wh' : 'Wh, estimated',
        ({ cost, tagging }) => 1000 * (cost.energy.kwh + tagging.energy.kwh)
      )
    ]
  }
}

export const architectures: Experiment<Options> = {
  description:
    'Trains encoders and decoders as cross-encoders under one protocol, and sets accuracy against time and energy',
  options: Options,
  async run({ encoders, hints, items, lemmas, ...given }, bench) {
    const wanted = namesIn(lemmas).map(normalLemma)
    const {
      uses,
      held: all,
      name: split
    } = splitForExperiment(
      bench.project,
      ({ item, candidates }) => candidates > 1 && (wanted.length === 0 || wanted.includes(item.lemma))
    )
    const held = shuffled(all, seeded('architectures')).slice(0, items)
    const { validation = [], kept = [] } = Object.groupBy(uses, ({ text }) =>
      seeded('validation', text)() < VALIDATION ? 'validation' : 'kept'
    )
    const fitting = { uses: kept, validation, entries: distinctEntries(uses), seed: 1, stage: 'Training' }
    // A name that is wrong should not come to light after an hour.
    await using workshop = new Workshop(bench.project.lexicon, bench.job)
    for (const encoder of namesIn(encoders)) await workshop.transformer(encoder)

    const results: Result[] = []
    for (const encoder of namesIn(encoders))
      for (const hasHints of hints === 'both' ? [true, false] : [hints === 'yes'])
        results.push(await tryModel(encoder, hasHints, fitting, held, given, bench))
    const summary = [
      `Each model had ${counted(kept.length, 'item')} to learn from and is scored on the same ${counted(held.length, `${split} item`)} of words with several senses. With hints, the most frequent sense has ${decimal(mean(held, ({ baseline }) => 100 * baseline))}.`,
      "The gloss comes last and the head reads the last position, so a decoder sees the whole sentence too. What it lacks is that the sentence's own tokens see the gloss.",
      ...results.map(({ name, remark }) => `${name}: ${remark}`)
    ]
    return { title: 'Encoders against decoders', summary, tables: tablesOf(results, held), plots: [plotOf(results)] }
  }
}
