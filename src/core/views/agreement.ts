import { cross, descending } from 'd3'
import { cohenKappa, fleissKappa, krippendorffAlpha, rawAgreement, type Unit } from '../analysis/agreement.ts'
import { type Interval, resampled, shareInterval } from '../analysis/statistics.ts'
import { entryKey } from '../lexicon/lexicon.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { senseGroups } from '../project/sense-groups.ts'
import { currentJudgements, isIndependent } from '../project/settle.ts'
import type { Verdict } from '../project/types.ts'
import { contextOf, outcomesOf, type Selection } from './outcomes.ts'

export interface AgreementOptions {
  /** Also counts judgements that were not blind. An adjudicator's never count. */
  all?: boolean
  /** Compares these rounds' answers in place of annotators. */
  rounds?: number[]
}

interface Rated {
  item: Item
  verdicts: Map<string, Pick<Verdict, 'flag'> & { senses: readonly string[] }>
}

/** The value is null where the statistic is undefined, as when only one category was ever used. */
export interface Estimate {
  value: number | null
  interval: Interval | null
}

const finite = (value: number) => (Number.isFinite(value) ? value : null)

function estimate(rated: Rated[], unitOf: (one: Rated) => Unit, statistic: (units: Unit[]) => number): Estimate {
  const documents = [...Map.groupBy(rated, ({ item }) => item.document.id).values()].map((own) => own.map(unitOf))
  // A few documents give no sound interval, and then items are resampled. Large tables get fewer draws, to stay quick.
  const clusters = documents.length >= 10 ? documents : documents.flat().map((unit) => [unit])
  const draws = Math.max(40, Math.min(400, Math.floor(60_000 / (rated.length + 1))))
  return {
    value: finite(statistic(documents.flat())),
    interval: resampled(clusters, (sample) => statistic(sample.flat()), draws)
  }
}

/** A verdict is one category: its whole set of senses, or "flagged" whatever the flag. Overlapping sets do not agree. */
export function agreement(project: Project, selection: Selection, options: AgreementOptions = {}) {
  const rounds = options.rounds?.map((round) => contextOf(project, { round }).predictions!)
  const verdictsOf = (item: Item): Rated['verdicts'] => {
    if (rounds)
      return new Map(
        rounds
          .filter((one) => one.answer(item).length > 0)
          .map((one) => [`round ${one.round.id}`, { senses: one.answer(item), flag: null }])
      )
    const judgements = currentJudgements(
      item.log,
      (judgement) => !judgement.adjudicates && (options.all || isIndependent(judgement))
    )
    return new Map(judgements.map((judgement) => [judgement.annotator, judgement]))
  }
  const rows =
    rounds || selection.rows
      ? selection.rows
      : project.sql<number>('SELECT item FROM log GROUP BY item HAVING count(*) > 1').pluck().all()
  const items = outcomesOf(project, { ...selection, rows }).map(({ item }) => item)
  const rated = items.map((item) => ({ item, verdicts: verdictsOf(item) })).filter(({ verdicts }) => verdicts.size > 1)
  const annotators = [...new Set(rated.flatMap(({ verdicts }) => [...verdicts.keys()]))].toSorted()

  function measures(headOf: (sense: string) => string) {
    const unitOf = ({ verdicts }: Rated, names = [...verdicts.keys()]) =>
      names
        .map((name) => verdicts.get(name)!)
        .map(({ flag, senses }) => (flag ? 'flagged' : [...new Set(senses.map(headOf))].toSorted().join(' ')))
    const pairs = cross(annotators, annotators)
      .filter(([first, second]) => first < second)
      .flatMap((names) => {
        const shared = rated.filter(({ verdicts }) => names.every((name) => verdicts.has(name)))
        const units = (one: Rated) => unitOf(one, names)
        return shared.length > 0
          ? [
              {
                annotators: names,
                items: shared.length,
                raw: rawAgreement(shared.map(units)),
                cohen: estimate(shared, units, cohenKappa)
              }
            ]
          : []
      })
    const lemmas = [...Map.groupBy(rated, ({ item }) => entryKey(item)).values()].map((own) => {
      const [units, { lemma, pos }] = [own.map((one) => unitOf(one)), own[0]!.item]
      const raw = rawAgreement(units)
      const disputed = own.filter((_, index) => new Set(units[index]).size > 1).map(({ item }) => item.row)
      return {
        lemma,
        pos,
        items: own.length,
        disputed,
        raw,
        rawInterval: shareInterval(raw * own.length, own.length),
        fleiss: finite(fleissKappa(units)),
        alpha: finite(krippendorffAlpha(units))
      }
    })
    const of = (statistic: (units: Unit[]) => number) => estimate(rated, (one) => unitOf(one), statistic)
    return {
      raw: of(rawAgreement),
      fleiss: of(fleissKappa),
      alpha: of(krippendorffAlpha),
      pairs,
      lemmas: lemmas.toSorted((a, b) => descending(a.disputed.length, b.disputed.length))
    }
  }

  const groups = senseGroups(project)
  return {
    items: rated.length,
    annotators,
    /** Items that several have judged, though not blind. */
    notBlind:
      options.all || rounds
        ? 0
        : items.filter(({ judgements }) => judgements.filter(({ adjudicates }) => !adjudicates).length > 1).length -
          rated.length,
    fine: measures((sense) => sense),
    coarse: groups.size > 0 ? measures((sense) => groups.get(sense) ?? sense) : null
  }
}
export type Agreement = ReturnType<typeof agreement>
