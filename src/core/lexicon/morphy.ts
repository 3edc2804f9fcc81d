// English inflection, by WordNet's exception lists and its rules of detachment.
import { createRequire } from 'node:module'
import type { Pos } from './lexicon.ts'

/** Each rule is `ending>replacement`. */
const RULES: Partial<Record<Pos, string[]>> = {
  verb: ['s>', 'ies>y', 'es>', 'ed>e', 'ed>', 'ing>e', 'ing>'],
  noun: ['s>', 'ses>s', 'xes>x', 'zes>z', 'ches>ch', 'shes>sh', 'men>man', 'ies>y'],
  adjective: ['er>e', 'er>', 'est>e', 'est>']
}

const load = createRequire(import.meta.url)
const exceptions: Partial<Record<Pos, Record<string, string>>> = {}

export function englishBaseForms(form: string, pos: Pos): string[] {
  const rules = RULES[pos]
  if (!rules) return [form]
  const list = (exceptions[pos] ??= load(`wink-lexicon/src/wn-${pos}-exceptions.js`))
  if (Object.hasOwn(list, form)) return [list[form], form]
  const detached = rules.flatMap((rule) => {
    const [ending, replacement] = rule.split('>') as [string, string]
    return form.endsWith(ending) ? [form.slice(0, -ending.length) + replacement] : []
  })
  return [form, ...detached]
}
