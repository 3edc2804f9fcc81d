import { hash } from 'node:crypto'

/** 48 bits, so that it is exact as a number. */
export const fingerprint = (text: string): number => hash('sha1', text, 'buffer').readUIntLE(0, 6)

/** Sentences count as identical if they differ only in case, spacing and punctuation. */
export function sentenceKey(text: string): number {
  return fingerprint(
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}\p{M}]+/gu, '')
  )
}
