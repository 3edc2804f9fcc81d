import { Job } from '../job.ts'
import type { Lexicon } from '../lexicon/lexicon.ts'
import { chooseDevice, type Device } from '../nn/devices.ts'
import { Encoder, type EncoderSettings } from '../nn/encoder.ts'
import type { Graph, Value } from '../nn/graph.ts'
import { findModel } from '../nn/hub.ts'
import { Session } from '../nn/session.ts'
import { Transformer } from '../nn/transformer.ts'
import { VectorCache } from '../nn/vector-cache.ts'

/** What systems work with. It opens each costly thing once, and closes them all together. */
export class Workshop {
  lexicon: Lexicon
  job: Job
  /** Whether the project holds this sentence. A lexicon's example that it holds must not be learned from. */
  isItem: (text: string) => boolean = () => false
  /** Off for text that is read once. */
  keepsVectors = true
  /** Off for work that the user did not ask for, and cannot watch or cancel. */
  mayDownload = true
  /** What a system wants the user to know of its training. It goes into the round. */
  readonly remarks: string[] = []
  readonly #deviceName: string
  readonly #opened = new Map<string, Promise<unknown>>()
  #owned = 0

  constructor(lexicon: Lexicon, job = new Job(), device = 'auto') {
    this.lexicon = lexicon
    this.job = job
    this.#deviceName = device
  }

  device(): Promise<Device> {
    return this.once('device', () => chooseDevice(this.#deviceName))
  }

  /** Undefined if no work needed one. */
  usedDevice(): Promise<Device> | undefined {
    return this.#opened.get('device') as Promise<Device> | undefined
  }

  transformer(model: string): Promise<Transformer> {
    return this.once(
      `transformer ${model}`,
      async () => new Transformer(await findModel(model, this.job, this.mayDownload))
    )
  }

  vectors(transformer: Transformer, settings: EncoderSettings): Promise<VectorCache> {
    return this.once(`vectors ${transformer.files.revision} ${JSON.stringify(settings)}`, async () => {
      const provider = settings.precision === 'int8' ? 'cpu' : (await this.device()).provider
      return new VectorCache(new Encoder(transformer, settings, provider), () => this.keepsVectors)
    })
  }

  /** A small graph that runs very often. It stays on the CPU, since a GPU would spend its time on the round trips. */
  graph<Output extends string>(
    name: string,
    define: (graph: Graph) => Record<Output, Value>
  ): Promise<Session<Output>> {
    return this.once(`graph ${name}`, () => Session.build('cpu', define))
  }

  /** It is closed with the workshop. */
  own<T extends { close(): Promise<void> }>(opening: Promise<T>): Promise<T> {
    return this.once(`own ${this.#owned++}`, () => opening)
  }

  once<T>(key: string, open: () => Promise<T>): Promise<T> {
    if (!this.#opened.has(key)) {
      const opening = open()
      this.#opened.set(key, opening)
      opening.catch(() => this.#opened.delete(key))
    }
    return this.#opened.get(key) as Promise<T>
  }

  async close(): Promise<void> {
    for (const opening of this.#opened.values()) {
      const thing = await opening
      if (thing instanceof Session || thing instanceof Encoder || thing instanceof VectorCache) await thing.close()
    }
    this.#opened.clear()
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close()
  }
}
