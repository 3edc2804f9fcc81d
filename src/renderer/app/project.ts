import { createContext, use } from 'react'
import type { Selection } from '../../core/views/outcomes.ts'
import type { Result } from './calls.ts'
import { route } from './route.ts'

export type Summary = Result<'store', 'summary'>

export const SummaryContext = createContext<Summary | null>(null)

export const useSummary = (): Summary => use(SummaryContext)!

/** The user's scope. Until they choose a split it is train, where errors can be corrected and learned from, if that has tags. */
export function useSelection(): Selection {
  const { splits, referenceSplit } = useSummary()
  const {
    split = splits.train.tagged > 0 ? 'train' : splits[referenceSplit].tagged > 0 ? referenceSplit : 'all',
    ...others
  } = route.use().scope
  return { ...others, split: split === 'all' ? undefined : split }
}

export function useDirection(): 'ltr' | 'rtl' {
  return /^(ar|ckb|dv|fa|he|ku|ps|sd|ug|ur|yi|arb|pes|heb)\b/.test(useSummary().lexicon.language) ? 'rtl' : 'ltr'
}
