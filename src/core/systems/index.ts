import { z } from 'zod'
import { best } from './best/index.ts'
import { blend } from './blend/index.ts'
import { mfs } from './mfs.ts'
import type { System } from './system.ts'
import { triplet } from './triplet.ts'

export const DEFAULT_SYSTEM = 'blend'

export const SYSTEMS = new Map<string, System>(Object.entries({ blend, best, mfs, triplet }) as [string, System][])

export function systemNamed(name: string): System {
  const system = SYSTEMS.get(name)
  if (!system) throw new Error(`There is no system "${name}". The systems are ${[...SYSTEMS.keys()].join(', ')}.`)
  return system
}

/** With defaults filled in. An option that the system lacks is refused, since it would silently do nothing. */
export function parseOptions(name: string, given: Record<string, unknown>): Record<string, unknown> {
  const { options } = systemNamed(name)
  const stray = Object.keys(given).find((option) => !Object.hasOwn(options.shape, option))
  if (stray) throw new Error(`The system ${name} has no option --${stray}.`)
  const { data, error } = options.safeParse(given)
  if (error) throw new Error(`--${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}.`)
  return data
}

export interface OptionInfo {
  name: string
  description: string
  choices?: string[]
  default?: unknown
}

export interface SystemInfo {
  name: string
  description: string
  options: OptionInfo[]
}

/** An option with no description is not for users to set. */
export function describeSystems(): SystemInfo[] {
  return [...SYSTEMS].map(([name, { description, options }]) => {
    const fields = Object.entries(z.toJSONSchema(options).properties ?? {}) as [
      string,
      { description?: string; enum?: string[]; default?: unknown }
    ][]
    const described = fields.flatMap(([option, field]) =>
      field.description
        ? [{ name: option, description: field.description, choices: field.enum, default: field.default }]
        : []
    )
    return { name, description, options: described }
  })
}
