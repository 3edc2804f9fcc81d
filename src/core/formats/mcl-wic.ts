// MCL-WiC's pairs of uses, in one language or two, and its answers.
import fs from 'node:fs'
import { z } from 'zod'
import { checkedSpans, type Span } from '../text.ts'
import { at } from './format.ts'
import { fileInput } from '../input.ts'
import { jsonOf } from './json.ts'

export interface Marked {
  text: string
  spans: Span[]
}

export interface WicPair {
  id: string
  uses: [Marked, Marked]
  /** Undefined with no gold. */
  isSame?: boolean
}

const Offset = z.coerce.number().int().optional()
const Ranges = z
  .string()
  .regex(/^\s*\d+-\d+(\s*,\s*\d+-\d+)*\s*$/)
  .optional()
const Data = z.array(
  z.object({
    id: z.string(),
    sentence1: z.string(),
    sentence2: z.string(),
    start1: Offset,
    end1: Offset,
    start2: Offset,
    end2: Offset,
    ranges1: Ranges,
    ranges2: Ranges
  })
)
const Gold = z.array(
  z.object({
    id: z.string(),
    tag: z
      .string()
      .trim()
      .toUpperCase()
      .pipe(z.enum(['T', 'F']))
  })
)

export const goldFileOf = (file: string): string => file.replace(/(\.data)?$/i, '.gold')

export async function readWic(file: string, needsGold: boolean): Promise<WicPair[]> {
  const records = await jsonOf(fileInput(file), Data, "MCL-WiC's data")
  if (records.length === 0) throw new Error(`${file} holds no pairs.`)
  const goldFile = goldFileOf(file)
  if (needsGold && !fs.existsSync(goldFile)) throw new Error(`There is no ${goldFile} beside the data.`)
  const gold = needsGold
    ? new Map((await jsonOf(fileInput(goldFile), Gold, "MCL-WiC's gold")).map(({ id, tag }) => [id, tag === 'T']))
    : undefined
  return records.map((record) =>
    at(`${file}, pair ${record.id}`, () => {
      const sideOf = (side: 1 | 2): Marked => {
        const [text, start, end] = [record[`sentence${side}`], record[`start${side}`], record[`end${side}`]]
        const ranges = record[`ranges${side}`]?.split(',').map((range) => range.split('-').map(Number) as Span)
        return {
          text,
          spans: checkedSpans(text, ranges ?? (start === undefined || end === undefined ? [] : [[start, end]]))
        }
      }
      if (gold && !gold.has(record.id)) throw new Error(`${goldFile} has no tag for it.`)
      return { id: record.id, uses: [sideOf(1), sideOf(2)], isSame: gold?.get(record.id) }
    })
  )
}

export const wicAnswers = (pairs: WicPair[], areSame: boolean[]) =>
  pairs.map(({ id }, index) => ({ id, tag: areSame[index] ? 'T' : 'F' }))
