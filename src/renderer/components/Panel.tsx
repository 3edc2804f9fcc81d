import type { ReactNode } from 'react'
import { attempt } from '../app/calls.ts'
import { notify } from '../app/notices.ts'

export interface PanelProps {
  title: string
  /** Stands beside the title. */
  controls?: ReactNode
  isWide?: boolean
  children?: ReactNode
}

/** `saves` gives, per file type, the function that saves the panel's content and tells where. */
export function Panel({
  title,
  controls,
  isWide,
  saves = {},
  children
}: PanelProps & { saves?: Record<string, () => Promise<string>> }) {
  return (
    <section className={isWide ? 'panel wide' : 'panel'} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {controls}
        <span className="saves">
          {Object.entries(saves).map(([type, save]) => (
            <button
              key={type}
              className="quiet"
              aria-label={`Save as ${type}`}
              onClick={() => attempt(async () => notify(`Saved ${await save()}.`))}
            >
              {type}
            </button>
          ))}
        </span>
      </header>
      {children}
    </section>
  )
}
