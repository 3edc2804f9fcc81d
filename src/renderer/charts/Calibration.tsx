import { line, max, scaleLinear, scaleSqrt } from 'd3'
import { counted } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { Overview } from '../../core/views/overview.ts'
import { decimal } from '../../core/wording.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { Chart, Mark } from './Chart.tsx'
import { Axes } from './parts.tsx'

const HEIGHT = 240

export function Calibration({ bins, error, selection }: Overview['calibration'] & { selection: Selection }) {
  const caption = `On the dashed line, a shown 80% is right 80% of the time. The mean gap is ${decimal(error)} points, among items with several senses.`
  const radius = scaleSqrt([0, max(bins, ({ items }) => items) ?? 1], [2.5, 9])
  return (
    <Chart title="Calibration" height={HEIGHT} caption={caption}>
      {(width) => {
        const [x, y] = [scaleLinear([0, 100], [50, width - 16]), scaleLinear([0, 100], [HEIGHT - 38, 12])]
        return (
          <>
            <Axes x={x} y={y} across="probability shown (%)" up="right (%)" />
            <line className="edge" strokeDasharray="4 4" x1={x(0)} y1={y(0)} x2={x(100)} y2={y(100)} />
            <path
              d={line()(bins.map(({ sure, right }) => [x(sure), y(right)])) ?? ''}
              fill="none"
              stroke="var(--accent)"
            />
            {bins.map(({ bin, items, sure, right }) => (
              <Mark
                key={bin}
                label={`${decimal(sure)}% sure and ${decimal(right)}% right: ${counted(items, 'item')}`}
                onOpen={() =>
                  showSentences(
                    narrowed(
                      { ...selection, polysemous: true },
                      { confidence: String(bin), result: ['right', 'wrong'] }
                    )
                  )
                }
              >
                <circle cx={x(sure)} cy={y(right)} r={radius(items)} fill="var(--accent)" />
              </Mark>
            ))}
          </>
        )
      }}
    </Chart>
  )
}
