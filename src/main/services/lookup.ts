import type { Entry } from '../../core/lexicon/lexicon.ts'
import type { ImportOptions } from '../../core/project/import.ts'
import { previewImport } from '../../core/project/preview.ts'
import type { Project } from '../../core/project/project.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { Space } from '../../core/views/space.ts'
import { type Given, inputOf, sourceOf } from './sources.ts'

interface Context {
  project: Project
  space: Space
}

export const LOOKUP = {
  /** Reads the project before Review first needs it. */
  warmUp: ({ project }: Context) => void project.items(),
  nearest: ({ space }: Context, row: number) => space.nearest(row),
  preview: ({ space }: Context, row: number) => space.preview(row),
  map: ({ space }: Context, selection: Selection & Entry, seed: number) => space.map(selection, seed),
  pairs: ({ space }: Context, entry: Entry) => space.pairs(entry),
  tryText: ({ space }: Context, text: string) => space.tryText(text),
  previewImport: ({ project }: Context, given: Given, options: ImportOptions) =>
    previewImport(project.lexicon, sourceOf(given), inputOf(given), options)
}
