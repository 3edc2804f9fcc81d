// Each system's newest round, side by side on the same items.
import { descending, pairs, range } from 'd3'
import { creditOf, scoreOf, tallyOf } from '../analysis/scores.ts'
import { predictionsOf } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { newestRounds, type Round, rounds } from '../project/rounds.ts'
import { SYSTEMS } from '../systems/index.ts'
import { counted } from '../text.ts'
import { between, duration } from '../wording.ts'
import { facetOf, groupedBy } from './facets.ts'
import type { Findings, FindingsTable } from '../findings.ts'
import { contextOf, isTagged, type Outcome, outcomesOf, type Selection } from './outcomes.ts'

const FACETS = { pos: 'part of speech', dataset: 'data set', frequency: 'sense frequency' }
const [MOST_VALUES, MOST_PAIRS] = [8, 15]

const paperOf = ({ kind, system }: Round) => (kind === 'answers' ? undefined : SYSTEMS.get(system)?.paper)
const nameOf = ({ kind, system }: Round) => (kind === 'answers' ? `${system} (imported answers)` : system)

function entrantOf(project: Project, round: Round, outcomes: Outcome[]) {
  const predictions = predictionsOf(project, round)
  const marks = outcomes.map(({ item, tag, document, baseline }) => {
    const answer = predictions.answer(item)
    return { document, baseline, answer: answer[0], isAnswered: answer.length > 0, credit: creditOf(tag, answer) }
  })
  return { round, marks, score: scoreOf(marks) }
}
type Entrant = ReturnType<typeof entrantOf>

function alikeTable(entrants: Entrant[], outcomes: Outcome[], selection: Selection): FindingsTable {
  const errors = entrants.map(({ marks }) => marks.map(({ credit, answer }) => (credit === 0 ? answer : undefined)))
  const all = entrants.flatMap((first, one) =>
    range(one + 1, entrants.length).map((other) => {
      const [a, b, same] = [errors[one]!, errors[other]!, [] as number[]]
      let either = 0
      for (let at = 0; at < a.length; at++) {
        if (a[at] || b[at]) either++
        if (a[at] && a[at] === b[at]) same.push(outcomes[at]!.item.row)
      }
      return { first, second: entrants[other]!, same, share: (100 * same.length) / (either || 1) }
    })
  )
  return {
    title: 'Systems that err alike',
    caption:
      'Of the items that either gets wrong, the share on which both give the same wrong sense. The most alike come first.',
    columns: [
      { header: 'system' },
      { header: 'and' },
      { header: 'same errors', digits: 0 },
      { header: 'share (%)', digits: 1 }
    ],
    rows: all
      .toSorted((a, b) => descending(a.share, b.share))
      .slice(0, MOST_PAIRS)
      .map(({ first, second, same, share }) => [
        nameOf(first.round),
        nameOf(second.round),
        { value: same.length, opens: { ...selection, round: first.round.id, rows: same } },
        share
      ])
  }
}

function hardnessTable(entrants: Entrant[], outcomes: Outcome[], selection: Selection): FindingsTable {
  const count = entrants.length
  const solvers = outcomes.map((_, at) => entrants.reduce((sum, { marks }) => sum + Number(marks[at]!.credit > 0), 0))
  const names = ['no system', 'under half', 'half or more', 'every system']
  return {
    title: 'Items by how many systems get them right',
    caption:
      'What no system gets right is hard, or wrongly tagged. Where most agree against the tag, the item joins the queue of suspects.',
    columns: [{ header: 'right by' }, { header: 'items', digits: 0 }, { header: 'share (%)', digits: 1 }],
    rows: pairs([0, 1, Math.ceil(count / 2), count, count + 1]).map(([from, to], at) => {
      const rows = outcomes
        .filter((_, place) => solvers[place]! >= from && solvers[place]! < to)
        .map(({ item }) => item.row)
      return [names[at]!, { value: rows.length, opens: { ...selection, rows } }, (100 * rows.length) / outcomes.length]
    })
  }
}

export function leaderboard(project: Project, given: Selection): Findings {
  const selection = { ...given, round: undefined }
  const outcomes = outcomesOf(project, selection).filter(isTagged)
  const { entrants = [], absent = [] } = Object.groupBy(
    newestRounds(project)
      .map((round) => entrantOf(project, round, outcomes))
      .toSorted((a, b) => descending(a.score.f1, b.score.f1)),
    ({ score }) => (score.unanswered < score.items / 2 ? 'entrants' : 'absent')
  )
  const errorsOf = ({ id }: Round, where = {}): Selection => ({
    ...selection,
    round: id,
    where: { ...selection.where, ...where, result: 'wrong' }
  })
  const overall: FindingsTable = {
    title: 'Leaderboard',
    caption:
      "A system that is built after a paper is Troponym's own, on a small budget. The published figures are its authors', on Raganato's ALL.",
    columns: [
      { header: 'system' },
      { header: 'built after' },
      { header: 'F1', digits: 1 },
      { header: '95% interval' },
      { header: 'training' },
      { header: 'items a second', digits: 0 },
      { header: 'published, all words', digits: 1 },
      { header: 'published, verbs', digits: 1 }
    ],
    rows: entrants.map(({ round, score }) => [
      nameOf(round),
      paperOf(round)?.authors ?? '',
      { value: score.f1, opens: errorsOf(round) },
      between(score.interval),
      round.training ? duration(fullSeconds(project, round)) : '–',
      round.itemsPerSecond ?? null,
      paperOf(round)?.all ?? null,
      paperOf(round)?.verbs ?? null
    ])
  }
  const places = new Map(outcomes.map((outcome, at) => [outcome, at]))
  const sliced = Object.entries(FACETS).map(([facet, name]): FindingsTable => {
    const groups = [...groupedBy(outcomes, facetOf(facet, contextOf(project, selection)))]
      .toSorted((a, b) => descending(a[1].length, b[1].length))
      .slice(0, MOST_VALUES)
      .map(([value, own]) => ({ value, own: own.map((outcome) => places.get(outcome)!) }))
    return {
      title: `F1 by ${name}`,
      columns: [
        { header: 'system' },
        ...groups.map(({ value, own }) => ({ header: `${value} (${own.length.toLocaleString('en')})`, digits: 1 }))
      ],
      rows: entrants.map(({ round, marks }) => [
        nameOf(round),
        ...groups.map(({ value, own }) => ({
          value: tallyOf(own.map((at) => marks[at]!)).f1,
          opens: errorsOf(round, { [facet]: value })
        }))
      ])
    }
  })
  const summary = [
    `Each system's newest round on ${counted(outcomes.length, `tagged ${selection.split ? `${selection.split} ` : ''}item`)}. The most frequent sense scores ${tallyOf(outcomes).baseline.toFixed(1)}.`,
    ...(absent.length > 0
      ? [
          `Left out, since they predict under half of these items: ${absent.map(({ round }) => nameOf(round)).join(', ')}.`
        ]
      : [])
  ]
  const compared =
    entrants.length > 1 ? [hardnessTable, alikeTable].map((make) => make(entrants, outcomes, selection)) : []
  return {
    title: 'Leaderboard',
    summary,
    tables: entrants.length > 0 ? [overall, ...sliced.filter(({ columns }) => columns.length > 2), ...compared] : [],
    plots: []
  }
}

/** A retraining's own seconds would hide the full training that it rests on. */
const fullSeconds = (project: Project, round: Round) =>
  rounds(project).find(({ training }) => training === round.training)!.seconds
