import { randomNormal } from 'd3'
import type { Random } from '../random.ts'

export type Data = Float32Array | Float16Array | Int32Array | BigInt64Array | Int8Array | Uint8Array

/** Row-major. */
export interface Tensor<D extends Data = Float32Array> {
  data: D
  shape: readonly number[]
}

export const ELEMENT_TYPES = {
  float32: { array: Float32Array, onnx: 1 },
  uint8: { array: Uint8Array, onnx: 2 },
  int8: { array: Int8Array, onnx: 3 },
  int32: { array: Int32Array, onnx: 6 },
  int64: { array: BigInt64Array, onnx: 7 },
  float16: { array: Float16Array, onnx: 10 }
}
export type ElementType = keyof typeof ELEMENT_TYPES

export function typeOf(data: Data): ElementType {
  return (Object.keys(ELEMENT_TYPES) as ElementType[]).find((type) => data instanceof ELEMENT_TYPES[type].array)!
}

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1)

export const bytesOf = (data: ArrayBufferView): Uint8Array =>
  new Uint8Array(data.buffer, data.byteOffset, data.byteLength)

/** A copy with a buffer of its own, since a typed array must start at a multiple of its element's size. */
export const aligned = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer

export const zeros = (...shape: number[]): Tensor => ({ data: new Float32Array(sizeOf(shape)), shape })

export const scalar = (value: number): Tensor => ({ data: Float32Array.of(value), shape: [] })

export const vector = (values: ArrayLike<number>): Tensor => ({
  data: new Float32Array(values),
  shape: [values.length]
})

export function indices(values: ArrayLike<number>): Tensor<Int32Array> {
  return { data: new Int32Array(values), shape: [values.length] }
}

export function normal(shape: number[], deviation: number, random: Random): Tensor {
  return { data: Float32Array.from({ length: sizeOf(shape) }, randomNormal.source(random)(0, deviation)), shape }
}

/** A view of one row of a matrix. */
export function row(matrix: Tensor, index: number): Float32Array {
  const width = matrix.shape[1]!
  return matrix.data.subarray(index * width, (index + 1) * width)
}

export function rowsOf(matrix: Tensor): Float32Array[] {
  return Array.from({ length: matrix.shape[0]! }, (_, index) => row(matrix, index))
}

export function stack(rows: readonly ArrayLike<number>[], width = rows[0]?.length ?? 0): Tensor {
  const matrix = zeros(rows.length, width)
  rows.forEach((values, index) => matrix.data.set(values, index * width))
  return matrix
}

/** target += factor · values */
export function addTo(target: Float32Array, values: ArrayLike<number>, factor = 1): Float32Array {
  for (let i = 0; i < target.length; i++) target[i]! += factor * values[i]!
  return target
}

export function scaleBy(target: Float32Array, factor: number): Float32Array {
  for (let i = 0; i < target.length; i++) target[i]! *= factor
  return target
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!
  return sum
}

export function meanOf(rows: readonly Float32Array[]): Float32Array {
  const mean = new Float32Array(rows[0]!.length)
  for (const values of rows) addTo(mean, values, 1 / rows.length)
  return mean
}

export function toUnitLength(target: Float32Array): Float32Array {
  return scaleBy(target, 1 / Math.sqrt(dot(target, target) + 1e-12))
}

/** Hands out the same memory under each name, since fresh memory for a large batch costs as much as filling it. */
export function reusedMatrices(): (name: string, rows: number, width: number) => Tensor {
  const buffers = new Map<string, Float32Array>()
  return (name, rows, width) => {
    if ((buffers.get(name)?.length ?? -1) < rows * width)
      buffers.set(name, new Float32Array(Math.ceil(1.2 * rows) * width))
    return { data: buffers.get(name)!.subarray(0, rows * width), shape: [rows, width] }
  }
}

let halves: Float32Array | undefined

/** By table, which is many times faster than a Float16Array's own conversion. */
export function fromHalves(bytes: Uint8Array): Float32Array {
  const table = (halves ??= new Float32Array(
    new Float16Array(Uint16Array.from({ length: 1 << 16 }, (_, bits) => bits).buffer)
  ))
  const values = new Float32Array(bytes.length / 2)
  for (let i = 0; i < values.length; i++) values[i] = table[bytes[2 * i]! | (bytes[2 * i + 1]! << 8)]!
  return values
}
