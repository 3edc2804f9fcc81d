import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children}
    </div>
  )
}

/** What stands in for a view until its query has an answer. */
export function Waiting({ query, children = 'Loading…' }: { query: UseQueryResult; children?: ReactNode }) {
  return query.error ? (
    <Empty title="This cannot be shown">{query.error.message}</Empty>
  ) : (
    <p className="empty" aria-busy="true">
      {children}
    </p>
  )
}
