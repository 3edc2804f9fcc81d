// Lays a plot out as SVG shapes, for the window to draw and for a file to hold.
import { extent, scaleLinear } from 'd3'
import type { Plot, Point } from '../findings.ts'

export interface Shape {
  tag: 'text' | 'circle' | 'path'
  /** With SVG's own names. */
  attributes: Record<string, string | number>
  text?: string
  point?: Point
}

export interface Palette {
  ink: string
  rule: string
  colourOf(number: number): string
}

const GAP = 14

export function layOut(
  { panels }: Plot,
  width: number,
  { ink, rule, colourOf }: Palette
): { height: number; shapes: Shape[] } {
  const hasAxes = panels.some(({ axes }) => axes)
  const columns = Math.min(panels.length, hasAxes ? 2 : 4)
  const [wide, high] = [width / columns, hasAxes ? 280 : 230]
  const text = (content: string, x: number, y: number, more = {}): Shape => ({
    tag: 'text',
    text: content,
    attributes: { x, y, fill: ink, ...more }
  })
  const line = (d: string): Shape => ({ tag: 'path', attributes: { d, fill: 'none', stroke: rule } })
  const middle = { 'text-anchor': 'middle' }

  const shapes = panels.flatMap(({ title, note, axes, points }, index) => {
    const [left, top] = [wide * (index % columns), high * Math.floor(index / columns)]
    const [from, to] = [left + (axes ? 56 : 1), left + wide - GAP]
    const [upper, lower] = [top + (note ? 38 : 24), top + high - (axes ? 44 : GAP)]
    const spread = (values: number[]) => {
      const [low = 0, highest = 0] = extent(values)
      const margin = 0.12 * (highest - low || Math.abs(low) || 1)
      return [low - margin, highest + margin]
    }
    const x = scaleLinear(spread(points.map((point) => point.x)), [from, to])
    const y = scaleLinear(spread(points.map((point) => point.y)), [lower, upper])
    const frame = axes
      ? [
          ...y
            .ticks(5)
            .flatMap((tick) => [
              line(`M${from} ${y(tick)}H${to}`),
              text(y.tickFormat(5)(tick), from - 8, y(tick) + 4, { 'text-anchor': 'end' })
            ]),
          ...x.ticks(5).map((tick) => text(x.tickFormat(5)(tick), x(tick), lower + 16, middle)),
          text(axes[0], (from + to) / 2, lower + 34, middle),
          text(axes[1], 0, 0, { ...middle, transform: `translate(${left + 12} ${(upper + lower) / 2}) rotate(-90)` })
        ]
      : [line(`M${from} ${upper}H${to}V${lower}H${from}Z`)]
    const marks = points.flatMap((point): Shape[] => {
      const [cx, cy, fill] = [Math.round(x(point.x)), Math.round(y(point.y)), colourOf(point.colour)]
      if (!axes) return [{ ...text(point.label, cx, cy + 4, { ...middle, fill, 'font-weight': 700 }), point }]
      const isLeft = cx < (from + to) / 2
      return [
        { tag: 'circle', attributes: { cx, cy, r: 5, fill }, point },
        text(point.label, cx + (isLeft ? 9 : -9), cy - 7, { 'text-anchor': isLeft ? 'start' : 'end' })
      ]
    })
    return [
      text(title, left + 1, top + 14, { 'font-weight': 600 }),
      ...(note ? [text(note, left + 1, top + 30)] : []),
      ...frame,
      ...marks
    ]
  })
  return { height: high * Math.ceil(panels.length / columns), shapes }
}
