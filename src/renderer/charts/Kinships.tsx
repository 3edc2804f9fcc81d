import { max, scaleLinear } from 'd3'
import type { KinshipShare } from '../../core/views/confusions.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { decimal, KINSHIP_NAMES } from '../../core/wording.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { tableSaves } from '../components/Table.tsx'
import { Chart, Mark } from './Chart.tsx'

const [ROW, LEFT] = [32, 150]
const TITLE = 'How confused senses are related'

export function Kinships({ shares, selection }: { shares: KinshipShare[]; selection: Selection }) {
  const cells = () => [
    ['relation', 'errors', 'share (%)', 'chance (%)'],
    ...shares.map((one) => [
      KINSHIP_NAMES[one.relation],
      one.errors,
      Number(decimal(one.share)),
      Number(decimal(one.chance))
    ])
  ]
  const caption =
    "Chance is the share if each error fell on any of its lemma's other senses. A pair counts under the first relation that holds."
  return (
    <Chart title={TITLE} height={ROW * shares.length} saves={tableSaves(TITLE, cells)} caption={caption}>
      {(width) => {
        const x = scaleLinear(
          [0, max(shares, ({ share, chance }) => Math.max(share, chance)) || 1],
          [0, width - LEFT - 110]
        )
        return shares.map(({ relation, errors, share, chance }, index) => (
          <Mark
            key={relation}
            label={`${KINSHIP_NAMES[relation]}: ${errors} errors`}
            onOpen={() => showSentences(narrowed(selection, { kinship: relation }))}
          >
            <g transform={`translate(${LEFT} ${index * ROW + 3})`}>
              <text x={-10} y={16} textAnchor="end">
                {KINSHIP_NAMES[relation]}
              </text>
              <rect width={x(share) + 1} height={13} fill="var(--accent)" />
              <text x={x(share) + 7} y={11}>
                {decimal(share)}% of errors
              </text>
              <rect y={16} width={x(chance) + 1} height={8} fill="var(--edge)" />
              <text x={x(chance) + 7} y={24} className="faint" fontSize={11}>
                {decimal(chance)}% by chance
              </text>
            </g>
          </Mark>
        ))
      }}
    </Chart>
  )
}
