import { Tokenizer as Library } from '@huggingface/tokenizers'

/** Where a token stands in the text, in code points. */
export interface Token {
  id: number
  start: number
  end: number
}

interface Definition {
  added_tokens: { id: number; content: string; special: boolean }[]
  model: { unk_token?: string; continuing_subword_prefix?: string }
  pre_tokenizer: { type: string } | null
}

/** A model's own tokenizer, with the offsets that the library lacks. */
export class Tokenizer {
  /** The special tokens that open and close a sequence. */
  readonly frame: [open: number, close: number]
  readonly #library: Library
  readonly #prefix: string
  readonly #lead: string
  readonly #surfaces = new Map<string, string>()

  /** A decoder's sequence opens with `bos`, and a token that the model has no other use for closes it. */
  constructor(definition: Definition, bos?: number) {
    // Without its special tokens the library reads "[SEP]" or "<s>" in a user's text as text.
    this.#library = new Library(
      { ...definition, added_tokens: definition.added_tokens.filter((token) => !token.special) },
      {}
    )
    const ids = new Map(definition.added_tokens.map(({ content, id }) => [content, id]))
    const spare =
      definition.added_tokens.find(({ content }) => /unused|reserved|empty_output/.test(content)) ??
      definition.added_tokens.findLast(({ id }) => id !== bos)
    const [open, close] =
      bos === undefined
        ? (this.#library.post_processor?.post_process([], null, true).tokens.map((token) => ids.get(token)) ?? [])
        : [bos, spare?.id]
    if (open === undefined || close === undefined)
      throw new Error('The tokenizer does not frame a text with special tokens.')
    this.frame = [open, close]
    this.#prefix = definition.model.continuing_subword_prefix ?? ''
    // Byte-level BPE marks a word by the space before it, so the first word needs one too.
    this.#lead = definition.pre_tokenizer?.type === 'ByteLevel' ? ' ' : ''
  }

  /** Tokenises the whole text, then finds each token in the text as the tokenizer spells it. */
  tokenize(text: string): Token[] {
    const plain = this.#lead + text.replace(/[\s_]/g, ' ')
    const { ids, tokens } = this.#library.encode(plain, { add_special_tokens: false })
    let spelling = ''
    const places: number[] = []
    let place = -this.#lead.length
    for (const character of plain) {
      spelling += this.#surface(character)
      while (places.length < spelling.length) places.push(place)
      place++
    }

    const result: Token[] = []
    let cursor = 0
    // Tokens that could not be found, such as the unknown token, share the gap up to the next one that is.
    let lost: Token[] = []
    const closeGap = (next: number) => {
      for (const token of lost) token.end = next > cursor ? places[next - 1]! + 1 : token.start
      lost = []
    }
    tokens.forEach((piece, index) => {
      const surface = (piece.startsWith(this.#prefix) ? piece.slice(this.#prefix.length) : piece).replaceAll('▁', '')
      const reach = cursor + surface.length + 128 * lost.length
      const offset = spelling.slice(cursor, reach).indexOf(surface)
      const token = { id: ids[index]!, start: places[cursor + Math.max(offset, 0)] ?? place, end: 0 }
      result.push(token)
      if (offset < 0) return void lost.push(token)
      closeGap(cursor + offset)
      cursor += offset + surface.length
      token.end = surface ? places[cursor - 1]! + 1 : token.start
    })
    closeGap(spelling.length)
    return result
  }

  #surface(character: string): string {
    let surface = this.#surfaces.get(character)
    if (surface === undefined) {
      const { normalizer, pre_tokenizer: splitter } = this.#library
      const normal = normalizer?.normalize(character) ?? character
      surface = (splitter?.pre_tokenize(normal, {}) ?? [normal]).join('').replaceAll('▁', '')
      this.#surfaces.set(character, surface)
    }
    return surface
  }
}
