// One HTML page that needs nothing else: no script, no font, no image.
import { greatest } from 'd3'
import type { Score } from '../analysis/scores.ts'
import type { Project } from '../project/project.ts'
import { snapshotOf } from '../project/snapshots.ts'
import { SPLITS } from '../project/types.ts'
import { counted, piecesOf, spaced } from '../text.ts'
import { scoredRounds } from '../views/compare.ts'
import { quoteOf } from '../views/concordance.ts'
import { slices } from '../views/evaluate.ts'
import { contextOf, isTagged, outcomesOf, type Selection } from '../views/outcomes.ts'
import { type Overview, overview } from '../views/overview.ts'
import { isChanged } from '../views/records.ts'
import { between, decimal, KINSHIP_NAMES, roundName, senseName } from '../wording.ts'
import { type Content, html, page, table } from './html.ts'
import { methods } from './methods.ts'

const bar = (percent: number, colour: string) =>
  html`<svg width="160" height="10" aria-hidden="true">
    <rect width="${1.6 * percent}" height="10" fill="${colour}" />
  </svg>`

function calibrationPlot({ bins, error }: Overview['calibration']): Content {
  const [x, y] = [(sure: number) => 44 + 2.2 * sure, (right: number) => 230 - 2.2 * right]
  const ticks = [0, 50, 100].map(
    (tick) =>
      html`<text x="${x(tick)}" y="246" text-anchor="middle">${tick}</text
        ><text x="38" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`
  )
  return html`<p>
      Among items with several senses, the probability shown and the share that is right differ by ${decimal(error)}
      points on average.
    </p>
    <svg width="280" height="268" role="img" aria-label="Share right against probability shown">
      <path d="M44 10V230H264M44 230L264 10" fill="none" stroke="#99a" />
      ${ticks}
      <text x="154" y="263" text-anchor="middle">probability shown (%)</text>
      <text transform="translate(11 120) rotate(-90)" text-anchor="middle">right (%)</text>
      ${bins.map(({ sure, right }) => html`<circle cx="${x(sure)}" cy="${y(right)}" r="4" fill="#2563a8" />`)}
    </svg>`
}

function findings(project: Project, selection: Selection): Content {
  const view = overview(project, selection)
  const { score } = view
  const scoreRow = (name: string, one: Score | null) =>
    one ? [[name, one.items, decimal(one.f1), between(one.interval), decimal(one.baseline)]] : []
  const sliceTable = (facet: string, header: string) =>
    table(
      [header, '#items', '#errors', '#F1', '#baseline'],
      slices(project, selection, facet)
        .slice(0, 20)
        .map((one) => [one.value, one.items, one.errors, decimal(one.f1), decimal(one.baseline)])
    )
  const confusions = view.confusions.slice(0, 15).map(({ lemma, pos, tag, predicted, count, relation }) => {
    const surest = greatest(
      outcomesOf(project, { ...selection, lemma, pos, where: { tag: tag.id, predicted: predicted.id } }),
      ({ probability }) => probability
    )!
    const { id, text, spans } = quoteOf(project, surest.item)
    const sentence = piecesOf(text, spans).map((piece) => (piece.isTarget ? html`<b>${piece.text}</b>` : piece.text))
    const senses = [tag, predicted].map((sense) => html`${senseName(sense)}<br /><small>${sense.definition}</small>`)
    return [...senses, count, KINSHIP_NAMES[relation], html`${sentence} <small>(${id})</small>`]
  })
  const others = scoredRounds(project, selection)
    .slice(-20)
    .flatMap((round) => scoreRow(roundName(round), round.score))
  const headers = ['', '#items', '#F1', '#95% interval', '#baseline']
  return [
    table(headers, [
      ...scoreRow('Fine senses', score),
      ...scoreRow('Sense groups', score.coarse),
      ...scoreRow('Against all tags, also those not judged blind', score.againstAllTags)
    ]),
    html`<p>
      Averaged over ${counted(score.overLemmas.lemmas, 'lemma')}, F1 is ${decimal(score.overLemmas.f1)} and the baseline
      ${decimal(score.overLemmas.baseline)}.
    </p>`,
    html`<h3>By the sense's frequency, the number of senses and the data set</h3>`,
    sliceTable('frequency', 'sense'),
    sliceTable('senses', 'senses'),
    sliceTable('dataset', 'data set'),
    html`<h3>The lemmas with most errors</h3>`,
    table(
      ['lemma', '#senses', '#items', '#errors', '#F1', '#baseline'],
      view.lemmas
        .slice(0, 15)
        .map((one) => [spaced(one.lemma), one.senses, one.items, one.errors, decimal(one.f1), decimal(one.baseline)])
    ),
    html`<h3>The most frequent confusions</h3>`,
    table(['tag', 'prediction', '#errors', 'relation', 'example'], confusions),
    html`<h3>How the confused senses are related</h3>`,
    table(
      ['relation', '#errors', '#share (%)', '', '#chance (%)', ''],
      view.kinships.map((one) => [
        KINSHIP_NAMES[one.relation],
        one.errors,
        decimal(one.share),
        bar(one.share, '#2563a8'),
        decimal(one.chance),
        bar(one.chance, '#aab')
      ])
    ),
    html`<h3>Calibration</h3>`,
    calibrationPlot(view.calibration),
    others.length > 1 && [html`<h3>Other rounds on the same tags</h3>`, table(headers, others)]
  ]
}

export function report(project: Project, selection: Selection): string {
  const round = contextOf(project, selection).predictions?.round
  if (!round) throw new Error('There is nothing to report yet. Train first.')
  const snapshot = selection.snapshot ? snapshotOf(project, selection.snapshot) : undefined
  const outcomes = outcomesOf(project, selection)
  const splits = SPLITS.toReversed().filter((split) =>
    outcomes.some((outcome) => outcome.item.document.split === split && isTagged(outcome) && outcome.isAnswered)
  )
  const items = outcomes.map(({ item }) => item)
  const count = (status: string) => items.filter((item) => item.status === status).length
  const paragraphs = methods(
    project,
    round,
    snapshot?.moment.rule ?? project.setting('rule'),
    [...new Set(items.map(({ document }) => document.dataset))].slice(0, 20)
  )
  const scope = [
    roundName(round),
    selection.lemma && spaced(selection.lemma),
    selection.pos && `${selection.pos}s`,
    snapshot
      ? `snapshot “${snapshot.name}” of ${snapshot.time.slice(0, 10)}`
      : `tags of ${new Date().toISOString().slice(0, 10)}`
  ]
  return page(
    `${project.name}: word senses`,
    html`<h1>${project.name}</h1>
      <p>${scope.filter(Boolean).join(' · ')}</p>
      <p>
        Of ${counted(items.length, 'item')}, ${count('judged')} are settled by judgements, ${count('flagged')} flagged
        and ${count('disputed')} disputed. Annotators changed ${counted(items.filter(isChanged).length, 'tag')}.
      </p>
      ${splits.map((split) => [html`<h2>Findings on the ${split} items</h2>`, findings(project, { ...selection, split })])}
      <h2>Methods</h2>
      ${paragraphs.map((paragraph) => html`<p>${paragraph}</p>`)} `
  )
}
