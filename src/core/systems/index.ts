import { bem } from './bem.ts'
import { best } from './best/index.ts'
import { blend } from './blend/index.ts'
import { consec } from './cross/consec.ts'
import { glossbert } from './cross/glossbert.ts'
import { sandwich } from './cross/sandwich.ts'
import { twoWay } from './cross/two-way.ts'
import { ims } from './ims/index.ts'
import { extendedLesk, lesk } from './lesk.ts'
import { mfs } from './mfs.ts'
import { describeOptions, parseWith } from './options.ts'
import { classifier, ewiser } from './softmax/classifier.ts'
import { bilstm, staticVectors } from './softmax/word-level.ts'
import type { System } from './system.ts'
import { triplet } from './triplet/index.ts'
import { ukb } from './ukb/index.ts'
import { unhintedSystem } from './unhinted.ts'

export const DEFAULT_SYSTEM = 'blend'

const TABLE = {
  blend,
  best,
  mfs,
  triplet,
  lesk,
  'extended-lesk': extendedLesk,
  ukb,
  ims,
  static: staticVectors,
  bilstm,
  classifier,
  ewiser,
  bem,
  glossbert,
  consec,
  sandwich,
  'cross-encoder': twoWay
}
export const SYSTEMS = new Map(Object.entries(TABLE) as [string, System][])

export function systemNamed(name: string): System {
  const system = SYSTEMS.get(name)
  if (!system) throw new Error(`There is no system "${name}". The systems are ${[...SYSTEMS.keys()].join(', ')}.`)
  return system
}

export const parseOptions = (name: string, given: Record<string, unknown>) =>
  parseWith(systemNamed(name).options, given, `The system ${name}`)

export const describeSystems = () =>
  Array.from(SYSTEMS, ([name, { description, options, paper, isCostly = false }]) => ({
    name,
    description,
    paper,
    isCostly,
    options: describeOptions(options)
  }))

export const systemFor = ({ system, hasHints }: { system: string; hasHints: boolean }): System =>
  hasHints ? systemNamed(system) : unhintedSystem(systemNamed(system))
