// Tags text of any length in constant memory, a chunk at a time.
import { tally } from '../collections.ts'
import { Meter } from '../energy/meter.ts'
import { readRow, type Reading } from '../formats/format.ts'
import type { Source } from '../formats/sources.ts'
import { checkedItem, type Narrowing } from '../project/import.ts'
import type { ItemRecord } from '../project/types.ts'
import type { Workshop } from '../systems/workshop.ts'
import { type Sink } from './sinks.ts'
import type { Tagger } from './tagger.ts'

/** Enough targets for the encoder to fill its batches with sentences of one length. */
const CHUNK = 1500

export interface TagOptions extends Narrowing, Pick<Reading, 'columns'> {
  /** This run takes every `count`th sentence, starting at `index`, which counts from 1. */
  shard?: { index: number; count: number }
}

export async function tagStream(source: Source, tagger: Tagger, options: TagOptions, sink: Sink, workshop: Workshop) {
  const { lexicon, job } = workshop
  using meter = new Meter()
  const { index, count } = options.shard ?? { index: 1, count: 1 }
  const notes: Record<string, number> = {}
  const reading: Reading = {
    lexicon,
    pos: options.pos,
    columns: options.columns,
    note: tally(notes),
    reject(error) {
      throw error
    }
  }
  let waiting: (Omit<ItemRecord, 'prediction' | 'split'> & { isGuessed?: boolean })[] = []
  let [sentences, targets] = [0, 0]

  async function flush() {
    const all = await tagger.predict(waiting)
    const lines = waiting.flatMap(({ isGuessed, ...record }, at) => {
      const [best] = all[at]!
      const pos = isGuessed && best ? best.sense.pos : record.pos
      const prediction = best ? { sense: best.sense.id, probability: Number(best.probability.toFixed(3)) } : null
      return options.pos.includes(pos) ? `${JSON.stringify({ ...record, pos, prediction })}\n` : []
    })
    await sink.write(lines.join(''), Math.max(sentences, sink.done))
    targets += lines.length
    waiting = []
    await job.progress('Tagging', targets)
  }

  await job.progress('Tagging')
  for await (const { text, document = source.name, dataset = source.name, items } of source.read(reading, job)) {
    if (++sentences <= sink.done || (sentences - index) % count !== 0) continue
    items.forEach((item, place) => {
      const [checked] = readRow(item.place, reading, () => checkedItem(lexicon, text, item, options))
      if (typeof checked !== 'object') return
      const { spans, lemma, pos, gold } = checked
      const id = item.id ?? `${document}.s${sentences}.t${place + 1}`
      waiting.push({
        id,
        document,
        dataset,
        text,
        spans,
        lemma,
        pos,
        meta: item.meta ?? {},
        gold,
        tag: gold,
        judgements: [],
        isGuessed: item.isGuessed
      })
    })
    if (waiting.length >= CHUNK) await flush()
  }
  await flush()
  sink.finish()
  return { sentences, targets, notes, ...(await meter.read(workshop)) }
}
