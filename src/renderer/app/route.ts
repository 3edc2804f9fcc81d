// Where the user is. It lives in the browser's history, so that back and forward work.
import type { Entry } from '../../core/lexicon/lexicon.ts'
import type { SortKey } from '../../core/views/concordance.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { QueueName } from '../../core/views/queues.ts'
import type { RoundsTab } from '../rounds/Rounds.tsx'
import { signal } from './signal.ts'

/** What the user's scores and charts are about. It stays as they move between screens. */
export type Scope = Pick<Selection, 'pos' | 'without' | 'polysemous' | 'against' | 'round' | 'snapshot'> & {
  split?: Selection['split'] | 'all'
}

export interface Places {
  overview: { facet?: string }
  review: { queue?: QueueName; selection?: Selection; row?: number }
  senses: { entry?: Entry; tab?: string; pair?: [string, string]; synset?: string }
  concordance: { selection?: Selection; sort?: SortKey; isReversed?: boolean }
  rounds: { tab?: RoundsTab; experiment?: string; pair?: [before: number, after: number] }
  data: object
  tag: object
  team: object
}
export type ScreenName = keyof Places

interface Route {
  screen: ScreenName
  scope: Scope
  /** Each screen is found as it was left. */
  places: Partial<Places>
}

const START: Route = { screen: 'overview', scope: {}, places: {} }

export const route = signal<Route>(START)
let generation = 0

function move(next: Route, how: 'pushState' | 'replaceState'): void {
  history[how]({ generation, route: next }, '')
  route.set(next)
}

export function resetRoute(): void {
  generation++
  move(START, 'pushState')
}

export function go<Name extends ScreenName>(screen: Name, place?: Places[Name]): void {
  const { scope, places } = route.get()
  move({ screen, scope, places: place ? { ...places, [screen]: place } : places }, 'pushState')
}

/** Changes the screen's place with no step in the history, as for typing. */
export function adjust<Name extends ScreenName>(screen: Name, place: Places[Name]): void {
  move({ ...route.get(), places: { ...route.get().places, [screen]: place } }, 'replaceState')
}

export const setScope = (changes: Scope): void =>
  move({ ...route.get(), scope: { ...route.get().scope, ...changes } }, 'replaceState')

export function usePlace<Name extends ScreenName>(screen: Name): Partial<Places[Name]> {
  return route.use().places[screen] ?? {}
}

export const showSentences = (selection: Selection, sort?: SortKey): void =>
  go('concordance', { selection, sort, isReversed: sort === 'probability' })

export const narrowed = (selection: Selection, where: Selection['where']): Selection => ({
  ...selection,
  where: { ...selection.where, ...where }
})

// An entry from an earlier project would name items that this one lacks.
addEventListener('popstate', ({ state }) =>
  state?.generation === generation ? route.set(state.route) : history.forward()
)
addEventListener('mouseup', ({ button }) => (button === 3 || button === 4) && history.go(button === 3 ? -1 : 1))
move(START, 'replaceState')
