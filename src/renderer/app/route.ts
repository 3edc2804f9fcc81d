// Where the user is. It lives in the browser's history, so that back and forward work.
import type { SortKey } from '../../core/views/concordance.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { SCREENS } from './screens.ts'
import { signal } from './signal.ts'

/** What the user's scores and charts are about. It stays as they move between screens. */
export type Scope = Pick<Selection, 'pos' | 'without' | 'polysemous' | 'against' | 'round' | 'snapshot'> & {
  split?: Selection['split'] | 'all'
}

/** Per screen, what it remembers. A screen that has a place declares it in its own file. */
export interface Places {}
export type ScreenName = keyof typeof SCREENS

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

export function go<Name extends ScreenName>(
  screen: Name,
  place?: Name extends keyof Places ? Places[Name] : never
): void {
  const { scope, places } = route.get()
  move({ screen, scope, places: place ? { ...places, [screen]: place } : places }, 'pushState')
}

/** Changes the screen's place with no step in the history, as for typing. */
export function adjust<Name extends keyof Places>(screen: Name, place: Places[Name]): void {
  move({ ...route.get(), places: { ...route.get().places, [screen]: place } }, 'replaceState')
}

export const setScope = (changes: Scope): void =>
  move({ ...route.get(), scope: { ...route.get().scope, ...changes } }, 'replaceState')

export function usePlace<Name extends keyof Places>(screen: Name): Partial<Places[Name]> {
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
