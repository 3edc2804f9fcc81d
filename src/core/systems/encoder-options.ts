import { range } from 'd3'
import { z } from 'zod'
import { isEnglish } from '../lexicon/lexicon.ts'
import { hasHalfPrecision } from '../nn/devices.ts'
import { type EncoderSettings, PRECISIONS } from '../nn/encoder.ts'
import type { Transformer } from '../nn/transformer.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import type { Workshop } from './workshop.ts'

export const ROBERTA = 'FacebookAI/roberta-base'
export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2'
export const MULTILINGUAL = 'FacebookAI/xlm-roberta-base'

/** The options of every system that uses an encoder. */
export const EncoderOptions = z.object({
  encoder: z.string().min(1).optional().describe('a model on Hugging Face, or a folder'),
  precision: z
    .enum(['auto', ...PRECISIONS])
    .default('auto')
    .describe('of the encoder; for the BERT family auto is int8 on the CPU and float16 on a GPU, and else float32'),
  /** Set by pinning. It shows when the files in an encoder's folder have changed. */
  revision: z.string().optional()
})
export type EncoderOptions = z.infer<typeof EncoderOptions>

export function pinEncoder(forEnglish: string) {
  return async <Options extends EncoderOptions>(options: Options, workshop: Workshop): Promise<Options> => {
    const {
      files: { source, revision },
      architecture
    } = await workshop.transformer(options.encoder ?? (isEnglish(workshop.lexicon) ? forEnglish : MULTILINGUAL))
    const automatic = async () => {
      if (!architecture.takesLowPrecision) return 'float32'
      const { provider } = await workshop.device()
      return provider === 'cpu' ? 'int8' : (await hasHalfPrecision(provider)) ? 'float16' : 'float32'
    }
    return {
      ...options,
      encoder: source,
      revision,
      precision: options.precision === 'auto' ? await automatic() : options.precision
    }
  }
}

/** Word senses show best about three quarters of the way up: layers 7 to 9 of 12. */
function middleLayers(count: number): number[] {
  const last = Math.ceil(count * 0.75)
  return range(Math.max(1, last - 2), last + 1)
}

/** For pinned options. */
export async function transformerFor(
  { encoder, revision }: Omit<EncoderOptions, 'precision'>,
  workshop: Workshop
): Promise<Transformer> {
  const transformer = await workshop.transformer(encoder!)
  if (transformer.files.revision !== revision)
    throw new Error(`The encoder in ${transformer.files.source} has changed since this model was trained. Train again.`)
  return transformer
}

export const settingsFor = (
  options: EncoderOptions,
  { architecture }: Transformer,
  layers = middleLayers
): EncoderSettings => ({
  layers: layers(architecture.layers),
  precision: z.enum(PRECISIONS).parse(options.precision)
})

export async function vectorsFor(
  options: EncoderOptions,
  workshop: Workshop,
  layers = middleLayers
): Promise<VectorCache> {
  const transformer = await transformerFor(options, workshop)
  return workshop.vectors(transformer, settingsFor(options, transformer, layers))
}
