import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { type Input, textOf, wholeOf } from '../input.ts'

/** It looks at the text, since parsing a very deep value would take the memory first. */
export function isTooDeep(json: string): boolean {
  let [depth, isInString] = [0, false]
  for (let at = 0; at < json.length && depth <= LIMITS.nesting; at++) {
    const mark = json[at]
    if (mark === '\\') at++
    else if (mark === '"') isInString = !isInString
    else if (!isInString && (mark === '[' || mark === '{')) depth++
    else if (!isInString && (mark === ']' || mark === '}')) depth--
  }
  return depth > LIMITS.nesting
}

/** A file that is one JSON value. `what` names the format in a refusal. */
export async function jsonOf<T>(input: Input, schema: z.ZodType<T>, what: string): Promise<T> {
  const bytes = await wholeOf(input, LIMITS.jsonBytes)
  const text = (await Array.fromAsync(textOf({ ...input, bytes: () => [bytes] }))).join('')
  if (isTooDeep(text)) throw new Error(`${input.name} is nested more than ${LIMITS.nesting} deep.`)
  try {
    return schema.parse(JSON.parse(text))
  } catch (cause) {
    const path = cause instanceof z.ZodError && cause.issues[0]!.path.join('.')
    throw new Error(`${input.name} is damaged${path ? ` at ${path}` : ''}, or is not ${what}.`, { cause })
  }
}
