// A note belongs to a judgement. Until there is one, it is kept as a draft.
import type { Project } from './project.ts'

export function draftOf(project: Project, annotator: string, row: number): string | undefined {
  return project.sql<string>('SELECT note FROM drafts WHERE item = ? AND annotator = ?').pluck().get(row, annotator)
}

/** An empty note removes it. */
export function setDraft(project: Project, annotator: string, row: number, note: string): void {
  project.write(() =>
    note
      ? project.sql('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)').run(row, annotator, note)
      : dropDraft(project, annotator, row)
  )
}

export function dropDraft(project: Project, annotator: string, row: number): void {
  project.sql('DELETE FROM drafts WHERE item = ? AND annotator = ?').run(row, annotator)
}
