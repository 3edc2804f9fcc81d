import fs from 'node:fs'
import { fileInput, type Input, textInput } from '../../core/input.ts'
import { inputSource, type Source, sourceNamed } from '../../core/formats/sources.ts'

/** A path or a data set's name, or pasted text with the name to give it. */
export type Given = string | { name: string; text: string }

export function inputOf(given: Given): Input | undefined {
  if (typeof given !== 'string') return textInput(given.name, given.text)
  return fs.statSync(given, { throwIfNoEntry: false })?.isFile() ? fileInput(given) : undefined
}

export const sourceOf = (given: Given): Source =>
  typeof given === 'string' ? sourceNamed(given) : inputSource(inputOf(given)!)
