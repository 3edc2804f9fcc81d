import fs from 'node:fs'
import path from 'node:path'
import { range } from 'd3'
import { toSafetensors } from '../src/core/nn/safetensors.ts'
import type { Target } from '../src/core/nn/sequences.ts'
import { normal, type Tensor, vector } from '../src/core/nn/tensor.ts'
import { Transformer } from '../src/core/nn/transformer.ts'
import { pick, seeded } from '../src/core/random.ts'

const SPECIAL = ['[UNK]', '[CLS]', '[SEP]']
const WORDS = range(1000).map((number) => `w${number}`)
const POSITIONS = 128

/** Writes a BERT into the folder. */
export function randomTransformer(folder: string, { width, layers }: { width: number; layers: number }): Transformer {
  const random = seeded('transformer')
  const matrix = (name: string, rows: number, columns: number): [string, Tensor][] => [
    [`${name}.weight`, normal([rows, columns], 0.03, random)]
  ]
  const linear = (name: string, outputs: number, inputs: number): [string, Tensor][] => [
    ...matrix(name, outputs, inputs),
    [`${name}.bias`, normal([outputs], 0.02, random)]
  ]
  const norm = (name: string): [string, Tensor][] => [
    [`${name}.weight`, vector(new Float32Array(width).fill(1))],
    [`${name}.bias`, normal([width], 0.02, random)]
  ]
  const vocabulary = [...SPECIAL, ...WORDS]
  const tensors = [
    ...Object.entries({ word: vocabulary.length, position: POSITIONS, token_type: 1 }).flatMap(([name, rows]) =>
      matrix(`embeddings.${name}_embeddings`, rows, width)
    ),
    ...norm('embeddings.LayerNorm'),
    ...range(layers)
      .map((layer) => `encoder.layer.${layer}`)
      .flatMap((at) => [
        ...['self.query', 'self.key', 'self.value', 'output.dense'].flatMap((name) =>
          linear(`${at}.attention.${name}`, width, width)
        ),
        ...norm(`${at}.attention.output.LayerNorm`),
        ...linear(`${at}.intermediate.dense`, 4 * width, width),
        ...linear(`${at}.output.dense`, width, 4 * width),
        ...norm(`${at}.output.LayerNorm`)
      ])
  ]
  const config = {
    model_type: 'bert',
    hidden_size: width,
    num_hidden_layers: layers,
    num_attention_heads: Math.max(2, width / 64),
    max_position_embeddings: POSITIONS
  }
  const tokenizer = {
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
    normalizer: null,
    decoder: null,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(vocabulary.map((word, id) => [word, id]))
    }
  }
  fs.writeFileSync(path.join(folder, 'model.safetensors'), toSafetensors(tensors))
  for (const [name, json] of Object.entries({ config, tokenizer }))
    fs.writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(json))
  return new Transformer({ source: folder, revision: 'random', folder, weights: ['model.safetensors'] })
}

/** `lengths` are in tokens, and are taken in turn. The target is the first word. */
export function randomSentences(count: number, lengths: number[]): Target[] {
  const random = seeded('sentences')
  return range(count).map((index) => ({
    text: range(lengths[index % lengths.length]! - 2)
      .map(() => pick(WORDS, random))
      .join(' '),
    spans: [[0, 2]]
  }))
}
