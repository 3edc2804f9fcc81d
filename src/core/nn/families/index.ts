import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { damaged } from '../../cache.ts'
import { bert } from './bert.ts'
import { deberta } from './deberta.ts'
import type { Architecture } from './family.ts'
import { gemma2 } from './gemma2.ts'
import { llama } from './llama.ts'

/** By the `model_type` of config.json. */
const FAMILIES = new Map<string, (config: unknown) => Architecture>([
  ['bert', bert],
  ['roberta', bert],
  ['xlm-roberta', bert],
  ['deberta-v2', deberta],
  ['llama', llama],
  ['gemma2', gemma2]
])

export function readJson(folder: string, name: string) {
  const file = path.join(folder, name)
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'))
  } catch (cause) {
    throw damaged(file, cause)
  }
}

/** `name` is what to call the model in a refusal. */
export function architectureIn(folder: string, name: string): Architecture {
  const config = readJson(folder, 'config.json')
  const family = FAMILIES.get(config.model_type)
  if (!family)
    throw new Error(`${name} is a ${config.model_type} model. Supported are ${[...FAMILIES.keys()].join(', ')}.`)
  try {
    return family(config)
  } catch (cause) {
    if (!(cause instanceof z.ZodError)) throw cause
    throw new Error(`${name} has an unsupported ${cause.issues[0]!.path.join('.')} in its config.json.`, { cause })
  }
}
