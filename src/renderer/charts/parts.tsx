import type { ScaleLinear } from 'd3'
import { colourOf } from '../components/Sense.tsx'

/** A sense's number on its colour, centred on the point. */
export function SenseDot({ number, x, y }: { number: number; x: number; y: number }) {
  return (
    <g transform={`translate(${x} ${y})`}>
      <rect x={-10} y={-9} width={20} height={18} rx={5} fill={colourOf(number)} />
      <text dy="0.35em" textAnchor="middle" fill="var(--page)" fontSize={11} fontWeight={700}>
        {number}
      </text>
    </g>
  )
}

type Scale = ScaleLinear<number, number>

export function Axes({ x, y, across, up }: { x: Scale; y: Scale; across: string; up: string }) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()] as [[number, number], [number, number]]
  return (
    <g className="faint">
      {y.ticks(5).map((tick) => (
        <g key={tick}>
          <line className="rule" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
          <text x={left - 8} y={y(tick)} dy="0.35em" textAnchor="end">
            {tick}
          </text>
        </g>
      ))}
      {x
        .ticks(5)
        .filter(Number.isInteger)
        .map((tick) => (
          <text key={tick} x={x(tick)} y={bottom + 16} textAnchor="middle">
            {tick}
          </text>
        ))}
      <text x={(left + right) / 2} y={bottom + 33} textAnchor="middle">
        {across}
      </text>
      <text transform={`translate(11 ${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle">
        {up}
      </text>
    </g>
  )
}
