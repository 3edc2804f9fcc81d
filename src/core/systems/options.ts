// A schema of options serves the command line, the window's form and the check of what a project file holds.
import { z } from 'zod'

type Schema<Options> = z.ZodType<Options> & Pick<z.ZodObject, 'shape'>

export interface OptionInfo {
  name: string
  description: string
  choices?: string[]
  default?: unknown
}

/** With defaults filled in. An option that `owner` lacks is refused, since it would silently do nothing. */
export function parseWith<Options>(schema: Schema<Options>, given: Record<string, unknown>, owner: string): Options {
  const stray = Object.keys(given).find((option) => !Object.hasOwn(schema.shape, option))
  if (stray) throw new Error(`${owner} has no option --${stray}.`)
  const { data, error } = schema.safeParse(given)
  if (error) throw new Error(`--${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}.`)
  return data
}

/** An option with no description is not for users to set. */
export function describeOptions(schema: Schema<unknown>): OptionInfo[] {
  const fields = (z.toJSONSchema(schema).properties ?? {}) as Record<
    string,
    { description?: string; enum?: string[]; default?: unknown }
  >
  return Object.entries(fields).flatMap(([name, { description, enum: choices, default: usual }]) =>
    description ? [{ name, description, choices, default: usual }] : []
  )
}
