import type { Project } from './project.ts'

/** The user's guidelines, by sense. */
export function senseNotes(project: Project): Map<string, string> {
  return new Map(project.sql<[string, string]>('SELECT sense, note FROM sense_notes').raw().all())
}

export function setSenseNote(project: Project, sense: string, note: string): void {
  if (!project.lexicon.sense(sense)) throw new Error(`The lexicon has no sense ${sense}.`)
  project.write(() =>
    note.trim()
      ? project.sql('INSERT OR REPLACE INTO sense_notes VALUES (?, ?)').run(sense, note.trim())
      : project.sql('DELETE FROM sense_notes WHERE sense = ?').run(sense)
  )
}
