// Do negatives drawn from the lexicon's graph teach more than random ones, with all else equal?
import { descending, deviation, mean, range, sum } from 'd3'
import { z } from 'zod'
import { scoreOf } from '../analysis/scores.ts'
import { pairedTest } from '../analysis/statistics.ts'
import { tsne } from '../analysis/tsne.ts'
import type { FindingsTable, Plot } from '../findings.ts'
import { type Lexicon, normalLemma } from '../lexicon/lexicon.ts'
import { stack } from '../nn/tensor.ts'
import { usesOf } from '../project/texts.ts'
import { products } from '../systems/space.ts'
import type { TaggedUse } from '../systems/system.ts'
import { triplet, TripletOptions } from '../systems/triplet/index.ts'
import { Workshop } from '../systems/workshop.ts'
import { counted, spaced } from '../text.ts'
import type { Outcome } from '../views/outcomes.ts'
import { between, decimal, pValue } from '../wording.ts'
import { type Experiment, namesIn } from './experiment.ts'
import { splitForExperiment } from './held-out.ts'
import { ARMS, countHardNegatives, siblingPlaces, tightness, type Trial, tryArm } from './negative-arms.ts'

const MAP_POINTS = 150
const MAPPED_LEMMAS = 2
type ArmName = keyof typeof ARMS
const GRAPH_ARMS: ArmName[] = ['siblings only', 'siblings, else same lemma', 'nearest in the graph']

const Options = TripletOptions.pick({ encoder: true, margin: true, threshold: true, width: true }).extend({
  seeds: z.coerce.number().int().min(1).max(20).default(3).describe('how many times each arm is trained'),
  lemmas: z
    .string()
    .optional()
    .describe('to draw maps of, with commas between them; by default those with most siblings in use')
})

interface Arm {
  name: ArmName
  hardNegatives: number | null
  /** By seed, and then like the held-out items. */
  runs: Trial[][]
  /** Per held-out item, the share of seeds that got it right. */
  credits: number[]
}

function compare(first: Arm, second: Arm, held: Outcome[]) {
  const documents = Map.groupBy(range(held.length), (at) => held[at]!.document).values()
  const gains = Array.from(documents, (own) => sum(own, (at) => first.credits[at]! - second.credits[at]!))
  return { gain: (100 * sum(gains)) / held.length, p: pairedTest(gains) }
}

function tableOf(arms: Arm[], held: Outcome[]): FindingsTable {
  const control = arms.find(({ name }) => name === 'same lemma')!
  const percent = (trials: Trial[], holds: (trial: Trial) => boolean) =>
    mean(trials, (trial) => 100 * Number(holds(trial))) ?? null
  const headers = {
    F1: 1,
    '± by seed': 1,
    '95% interval': undefined,
    'against same lemma': 1,
    p: 3,
    'F1 with a sibling': 1,
    'sibling errors (%)': 1,
    'hard negatives': 0,
    tightness: 3,
    margin: 3
  }
  return {
    title: 'Arms',
    caption:
      'F1 is the mean over seeds, and opens the errors of the first. The interval and the paired test go by document. “With a sibling” counts the items that have one among their candidates. “Hard negatives” counts the training items that had one, before any fallback. Tightness is the mean cosine between two uses of a sense, and the margin is how much nearer a use lies to its own gloss than to the nearest sibling’s.',
    columns: [{ header: 'negatives' }, ...Object.entries(headers).map(([header, digits]) => ({ header, digits }))],
    rows: arms.map((arm) => {
      const [all, { gain, p }] = [arm.runs.flat(), compare(arm, control, held)]
      const score = scoreOf(
        held.map(({ document, baseline }, at) => ({ document, baseline, isAnswered: true, credit: arm.credits[at]! }))
      )
      const errors = held.filter((_, at) => !arm.runs[0]![at]!.isRight).map(({ item }) => item.row)
      return [
        arm.name,
        { value: score.f1, opens: { rows: errors } },
        deviation(arm.runs, (run) => percent(run, ({ isRight }) => isRight)) ?? null,
        between(score.interval),
        arm === control ? null : gain,
        arm === control ? null : p,
        percent(
          all.filter(({ margin }) => margin !== undefined),
          ({ isRight }) => isRight
        ),
        percent(
          all.filter(({ isRight }) => !isRight),
          ({ isSiblingError }) => isSiblingError
        ),
        arm.hardNegatives,
        mean(arm.runs, tightness) ?? null,
        mean(all, ({ margin }) => margin) ?? null
      ]
    })
  }
}

function verdicts(arms: Arm[], held: Outcome[]): string[] {
  const named = (wanted: ArmName) => arms.find(({ name }) => name === wanted)!
  return (['any verb', 'same lemma'] as const).map((control) => {
    const clauses = GRAPH_ARMS.map((name) => {
      const { gain, p } = compare(named(name), named(control), held)
      const verdict = p >= 0.05 ? 'makes no clear difference' : gain > 0 ? 'is better' : 'is worse'
      return `“${name}” ${verdict} (${gain < 0 ? '−' : '+'}${decimal(Math.abs(gain))}, ${pValue(p)})`
    })
    return `Against negatives from ${control === 'any verb' ? control : 'the same lemma'}: ${clauses.join('; ')}.`
  })
}

/** Those whose held-out uses have most senses with a sibling, and then most uses. */
function lemmasToMap(lexicon: Lexicon, held: TaggedUse[]): string[] {
  const worth = (uses: TaggedUse[]) =>
    sum(
      Map.groupBy(uses, ({ senses }) => senses[0]).values(),
      (same) => Math.sqrt(same.length) * (siblingPlaces(lexicon, same[0]!).length > 0 ? 1 : 0.01)
    )
  return [...Map.groupBy(held, ({ lemma }) => lemma)]
    .toSorted((a, b) => descending(worth(a[1]), worth(b[1])))
    .slice(0, MAPPED_LEMMAS)
    .map(([lemma]) => lemma)
}

async function mapsOf(lemma: string, arms: Arm[], held: Outcome[], workshop: Workshop): Promise<Plot> {
  const places = range(held.length)
    .filter((at) => held[at]!.item.lemma === lemma)
    .slice(0, MAP_POINTS)
  const panels: Plot['panels'] = []
  for (const { name, runs } of arms) {
    const trials = places.map((at) => runs[0]![at]!)
    const vectors = trials.map(({ vector }) => vector)
    const map = tsne(
      (await products(workshop, vectors, stack(vectors))).map((cosines) => cosines.map((cosine) => 2 - 2 * cosine)),
      1
    )
    const points = trials.map(({ use }, at) => {
      const { number } = workshop.lexicon.sense(use.senses[0]!)!
      return {
        x: map[2 * at]!,
        y: map[2 * at + 1]!,
        label: String(number),
        colour: number,
        hint: use.text.slice(0, 300),
        opens: { rows: [held[places[at]!]!.item.row] }
      }
    })
    panels.push({
      title: name,
      note: `tightness ${decimal(tightness(trials), 2)}, margin ${decimal(
        mean(trials, ({ margin }) => margin),
        3
      )}`,
      points
    })
  }
  return {
    title: `Maps of ${spaced(lemma)}`,
    caption: `t-SNE of ${counted(places.length, 'held-out use')}, each shown by its tag's number, for the first seed. Tightness and margin are measured in the model's own space, not on the map.`,
    panels
  }
}

export const hardNegatives: Experiment<z.infer<typeof Options>> = {
  description: "Tests whether negatives drawn from the lexicon's graph beat random ones, with all else equal",
  options: Options,
  async run({ seeds, lemmas, ...given }, { project, job, device }) {
    const { lexicon } = project
    const { uses, held, name: split } = splitForExperiment(project)
    const heldUses = usesOf(
      project,
      held.map(({ item }) => item)
    ).map((use, at) => ({ ...use, senses: [...held[at]!.tag] }))
    const mapped = lemmas ? namesIn(lemmas).map(normalLemma) : lemmasToMap(lexicon, heldUses)
    const lacking = mapped.find((lemma) => !heldUses.some((use) => use.lemma === lemma))
    if (lacking) throw new Error(`No tagged ${split} item has the lemma ${lacking}, so it has no map.`)
    await using workshop = new Workshop(lexicon, job, device)
    const shared = await triplet.pin!(TripletOptions.parse(given), workshop)
    await triplet.prepare!([...uses, ...heldUses], shared, workshop)

    const arms: Arm[] = []
    for (const [name, own] of Object.entries(ARMS) as [ArmName, Partial<TripletOptions>][]) {
      const [options, runs] = [{ ...shared, ...own }, [] as Trial[][]]
      for (const seed of range(1, options.epochs === 0 ? 2 : seeds + 1))
        runs.push(
          await tryArm(
            uses,
            heldUses,
            options,
            seed,
            `Arm ${arms.length + 1} of ${Object.keys(ARMS).length}, seed ${seed}`,
            workshop
          )
        )
      const credits = held.map((_, at) => mean(runs, (run) => Number(run[at]!.isRight))!)
      arms.push({ name, runs, credits, hardNegatives: countHardNegatives(lexicon, uses, options) })
    }
    const plots: Plot[] = []
    for (const lemma of mapped) plots.push(await mapsOf(lemma, arms, held, workshop))
    const setting = `Each arm learned from ${counted(uses.length, 'item')} with ${counted(seeds, 'seed')}, and is scored on ${counted(held.length, `${split} item`)}, where the most frequent sense has ${decimal(mean(held, ({ baseline }) => 100 * baseline))}. The encoder is ${shared.encoder!.replace(/@.*/, '')}, the width ${shared.width}, the margin ${shared.margin} and the threshold ${shared.threshold}.`
    return {
      title: 'Hard negatives',
      summary: [setting, ...verdicts(arms, held)],
      tables: [tableOf(arms, held)],
      plots
    }
  }
}
