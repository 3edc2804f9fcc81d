import { unhinted } from '../lexicon/hints.ts'
import type { Entry } from '../lexicon/lexicon.ts'
import { distinctEntries } from './space.ts'
import type { System } from './system.ts'
import type { Workshop } from './workshop.ts'

const hidden = <Use extends Entry>(uses: Use[], { lexicon }: Workshop) => uses.map((use) => unhinted(lexicon, use))

/**
 * The system, kept from knowing a use's part of speech. Its workshop's lexicon must be one without hints. It has no
 * refit, since that goes by lemma and part of speech.
 */
export function unhintedSystem(system: System): System {
  return {
    ...system,
    refits: false,
    readyMade: undefined,
    fit({ uses, validation, entries, ...rest }, options, workshop) {
      const fitting = {
        ...rest,
        uses: hidden(uses, workshop),
        validation: hidden(validation, workshop),
        entries: distinctEntries(hidden(entries, workshop))
      }
      return system.fit(fitting, options, workshop)
    },
    async load(bytes, options, workshop) {
      const { score, space, save } = await system.load(bytes, options, workshop)
      return { space, save, score: (uses) => score(hidden(uses, workshop)) }
    }
  }
}
