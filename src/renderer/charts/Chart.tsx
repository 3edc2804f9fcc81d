import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { shell } from '../app/calls.ts'
import { Panel, type PanelProps } from '../components/Panel.tsx'
import { asPng, asSvg } from './save.ts'

interface Props extends Omit<PanelProps, 'children'> {
  height: number
  /** The chart scrolls sideways if its panel is narrower. */
  minWidth?: number
  caption?: ReactNode
  /** More ways to save, such as the numbers as a table. */
  saves?: Record<string, () => Promise<string>>
  children(width: number): ReactNode
}

export function Chart({ height, minWidth = 0, caption, saves, children, ...panel }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const svg = useRef<SVGSVGElement>(null)
  const [room, setRoom] = useState(0)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(Math.floor(entry!.contentRect.width)))
    observer.observe(box.current!)
    return () => observer.disconnect()
  }, [])
  const width = Math.max(room, minWidth)
  const pictures = {
    SVG: () => shell.save(`${panel.title}.svg`, asSvg(svg.current!)),
    PNG: async () => shell.save(`${panel.title}.png`, await asPng(svg.current!))
  }
  return (
    <Panel {...panel} saves={{ ...pictures, ...saves }}>
      <div ref={box} className="chart">
        <svg ref={svg} width={width} height={height} role="group" aria-label={panel.title}>
          {room > 0 && children(width)}
        </svg>
      </div>
      {caption && <div className="muted">{caption}</div>}
    </Panel>
  )
}

/** A part of a chart that opens something, by mouse or by keyboard. */
export function Mark({ label, onOpen, children }: { label: string; onOpen(): void; children: ReactNode }) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' && event.key !== ' ') return
    event.preventDefault()
    onOpen()
  }
  return (
    <g role="button" tabIndex={0} onClick={onOpen} onKeyDown={onKeyDown}>
      <title>{label}</title>
      {children}
    </g>
  )
}

const ruler = new OffscreenCanvas(1, 1).getContext('2d')!

/** SVG does not cut text to fit. */
export function fitted(text: string, width: number, weight = 400): string {
  ruler.font = `${weight} 12px system-ui`
  const whole = ruler.measureText(text).width
  if (whole <= width) return text
  const characters = Array.from(text)
  let count = Math.floor((characters.length * width) / whole)
  while (count > 0 && ruler.measureText(`${characters.slice(0, count).join('')}…`).width > width) count--
  return `${characters.slice(0, Math.max(0, count)).join('').trimEnd()}…`
}
