import type { ComponentType } from 'react'
import { Concordance } from '../concordance/Concordance.tsx'
import { Data } from '../data/Data.tsx'
import { Overview } from '../overview/Overview.tsx'
import { Review } from '../review/Review.tsx'
import { Rounds } from '../rounds/Rounds.tsx'
import { Senses } from '../senses/Senses.tsx'
import { Tag } from '../tag/Tag.tsx'
import { Team } from '../team/Team.tsx'

export const SCREENS = {
  overview: ['Overview', Overview],
  review: ['Review', Review],
  senses: ['Senses', Senses],
  concordance: ['Concordance', Concordance],
  rounds: ['Rounds', Rounds],
  data: ['Data', Data],
  tag: ['Tag', Tag],
  team: ['Team', Team]
} satisfies Record<string, [title: string, ComponentType]>
