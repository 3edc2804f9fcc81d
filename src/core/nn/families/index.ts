import { bert } from './bert.ts'
import type { Architecture } from './family.ts'

/** By the `model_type` of config.json. */
export const FAMILIES = new Map<string, (config: unknown) => Architecture>([
  ['bert', bert],
  ['roberta', bert],
  ['xlm-roberta', bert]
])
