import { extent, least, line, polygonContains, scaleLinear } from 'd3'
import { type PointerEvent, useState } from 'react'
import type { Result } from '../app/calls.ts'
import { Chart, Mark } from '../charts/Chart.tsx'
import { SenseDot } from '../charts/parts.tsx'
import { Chip, colourOf } from '../components/Sense.tsx'
import { reviewRows, Sentence } from '../components/Sentence.tsx'

export interface UseMapProps {
  map: Result<'lookup', 'map'>
  title: string
  isWide: boolean
  selected: number[]
  onSelect(rows: number[]): void
}
type Place = [x: number, y: number]

const [MARGIN, REACH] = [18, 12]

export function UseMap({ map: { points, glosses, of }, selected, onSelect, ...panel }: UseMapProps) {
  const [lasso, setLasso] = useState<Place[]>()
  const [hovered, setHovered] = useState<(typeof points)[number]>()
  const [height, chosen] = [Math.max(300, innerHeight - 340), new Set(selected)]
  const legend = `Colour is the tag, a cross an error, and a ring untagged. A number marks the use nearest to that sense's gloss and examples. ${points.length < of ? `It shows a sample of ${points.length} of ${of.toLocaleString('en')} uses. ` : ''}Distances between clusters mean little.`
  const caption = (
    <p className="map-caption">
      {hovered ? (
        <>
          {hovered.tag.map((sense) => (
            <Chip key={sense.id} sense={sense} />
          ))}{' '}
          {hovered.isError && (
            <>
              taken for <Chip sense={hovered.predicted!} />
            </>
          )}{' '}
          <Sentence {...hovered} reach={110} />
        </>
      ) : (
        legend
      )}
    </p>
  )
  return (
    <Chart {...panel} height={height} caption={caption}>
      {(width) => {
        const x = scaleLinear(extent(points, (point) => point.x) as Place, [MARGIN, width - MARGIN])
        const y = scaleLinear(extent(points, (point) => point.y) as Place, [MARGIN, height - MARGIN])
        const placeOf = ({ clientX, clientY, currentTarget }: PointerEvent): Place => {
          const { left, top } = currentTarget.getBoundingClientRect()
          return [clientX - left, clientY - top]
        }
        const move = (event: PointerEvent) => {
          const place = placeOf(event)
          const distance = (point: { x: number; y: number }) => Math.hypot(x(point.x) - place[0], y(point.y) - place[1])
          if (lasso) setLasso([...lasso, place])
          else setHovered([least(points, distance)!].find((point) => distance(point) < REACH))
        }
        const end = () => {
          if (lasso && lasso.length > 3)
            onSelect(points.filter((point) => polygonContains(lasso, [x(point.x), y(point.y)])).map(({ row }) => row))
          else if (hovered) reviewRows([hovered.row])
          else onSelect([])
          setLasso(undefined)
        }
        const start = (event: PointerEvent) => {
          event.currentTarget.setPointerCapture(event.pointerId)
          setLasso([placeOf(event)])
        }
        return (
          <>
            {points.map(({ row, tag, isError, ...point }) => {
              const [colour, left, top] = [colourOf(tag[0]?.number ?? 0), x(point.x), y(point.y)]
              const opacity = chosen.size > 0 && !chosen.has(row) ? 0.18 : 0.85
              return isError ? (
                <path
                  key={row}
                  d={`M${left - 3.5} ${top - 3.5}l7 7m0 -7l-7 7`}
                  stroke={colour}
                  strokeWidth={2}
                  opacity={opacity}
                />
              ) : (
                <circle
                  key={row}
                  cx={left}
                  cy={top}
                  r={3.2}
                  fill={tag.length > 0 ? colour : 'none'}
                  stroke={tag.length > 0 ? 'none' : colour}
                  opacity={opacity}
                />
              )
            })}
            {hovered && <circle cx={x(hovered.x)} cy={y(hovered.y)} r={8} fill="none" stroke="var(--ink)" />}
            {lasso && (
              <path
                d={`${line()(lasso)}Z`}
                fill="var(--accent)"
                fillOpacity={0.1}
                stroke="var(--accent)"
                strokeDasharray="4 3"
              />
            )}
            <rect
              className="lasso"
              width={width}
              height={height}
              fillOpacity={0}
              onPointerDown={start}
              onPointerMove={move}
              onPointerUp={end}
              onPointerLeave={() => setHovered(undefined)}
            />
            {glosses.map(({ sense, ...gloss }) => (
              <Mark
                key={sense.id}
                label={`Select sense ${sense.number}: ${sense.definition}`}
                onOpen={() =>
                  onSelect(points.filter(({ tag }) => tag.some(({ id }) => id === sense.id)).map(({ row }) => row))
                }
              >
                <SenseDot number={sense.number} x={x(gloss.x)} y={y(gloss.y)} />
              </Mark>
            ))}
          </>
        )
      }}
    </Chart>
  )
}
