// Writes a graph as an ONNX ModelProto. The field numbers are those of onnx.proto.
import fs from 'node:fs'
import path from 'node:path'
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { writeWhole } from '../files.ts'
import type { Attribute, Graph, Node, Value } from './graph.ts'
import { bytesOf, ELEMENT_TYPES, typeOf } from './tensor.ts'

/** Chunks, so that large weights are copied once however deep they are nested. */
type Message = Uint8Array[]

const field = (number: number, type: WireType) => new BinaryWriter().tag(number, type)
const integer = (number: number, value: number): Message => [field(number, WireType.Varint).int64(value).finish()]
const text = (number: number, value: string): Message => nested(number, [new TextEncoder().encode(value)])

function nested(number: number, ...fields: Message[]): Message {
  const chunks = fields.flat()
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0)
  return [field(number, WireType.LengthDelimited).uint32(length).finish(), ...chunks]
}

function attributeFields(value: Attribute): Message[] {
  if (typeof value === 'number') return [integer(3, value), integer(20, 2)]
  if (typeof value === 'string') return [text(4, value), integer(20, 3)]
  if (Array.isArray(value)) return [...value.map((entry) => integer(8, entry)), integer(20, 7)]
  return [[field(2, WireType.Bit32).float(value.float).finish()], integer(20, 1)]
}

function nodeMessage({ operator, inputs, output, attributes }: Node): Message {
  const [name, domain = ''] = operator.split(':').toReversed()
  return nested(
    1,
    ...inputs.map((input) => text(1, input)),
    text(2, output),
    text(4, name!),
    ...Object.entries(attributes).map(([key, value]) => nested(5, text(1, key), ...attributeFields(value))),
    text(7, domain)
  )
}

function declaration(number: number, name: string, { type, shape }: Value, withShape: boolean): Message {
  const lengths = shape.map((length) => nested(1, typeof length === 'number' ? integer(1, length) : text(2, length)))
  const tensorType = nested(1, integer(1, ELEMENT_TYPES[type].onnx), withShape ? nested(2, ...lengths) : [])
  return nested(number, text(1, name), nested(2, tensorType))
}

/** Gives the fields that hold a constant's bytes, or that tell where they lie. */
type Storage = (bytes: Uint8Array) => Message[]
const inline: Storage = (bytes) => [nested(9, [bytes])]

/** A protobuf message ends at 2 GB. */
export const isTooLargeForOne = ({ constants }: Graph): boolean =>
  constants.values().reduce((sum, { data }) => sum + data.byteLength, 0) > 1.5e9

/** A graph that is too large for one file gets a second beside it, with its constants. The first appears when both are whole. */
export function saveOnnx(file: string, graph: Graph, outputs: Record<string, Value>): void {
  if (!isTooLargeForOne(graph)) return writeWhole(file, toOnnx(graph, outputs))
  const beside = `${file}.${process.pid}.data`
  fs.writeFileSync(beside, '')
  const outside: Storage = (bytes) => {
    // onnxruntime reads small constants, such as shapes, before it opens the second file.
    if (bytes.length < 4096) return inline(bytes)
    const where = { location: path.basename(beside), offset: fs.statSync(beside).size, length: bytes.length }
    fs.appendFileSync(beside, bytes)
    return [
      ...Object.entries(where).map(([key, value]) => nested(13, text(1, key), text(2, String(value)))),
      integer(14, 1)
    ]
  }
  writeWhole(file, toOnnx(graph, outputs, outside))
}

/** Only what the outputs depend on is written. Every input stays, so that callers may always feed them all. */
export function toOnnx(graph: Graph, outputs: Record<string, Value>, store = inline): Uint8Array {
  const named = Object.entries(outputs)
  const copies = named.map(([output, { name }]) => ({ operator: 'Identity', inputs: [name], output, attributes: {} }))
  const needed = new Set(Object.keys(outputs))
  for (const node of [...graph.nodes, ...copies].toReversed()) {
    if (needed.has(node.output)) for (const input of node.inputs) needed.add(input)
  }
  const constants = [...graph.constants]
    .filter(([name]) => needed.has(name))
    .map(([name, { data, shape }]) =>
      nested(
        5,
        ...shape.map((length) => integer(1, length)),
        integer(2, ELEMENT_TYPES[typeOf(data)].onnx),
        text(8, name),
        ...store(bytesOf(data))
      )
    )
  const body = [
    ...[...graph.nodes, ...copies].filter((node) => needed.has(node.output)).map(nodeMessage),
    text(2, 'troponym'),
    ...constants,
    ...graph.inputs.map((value) => declaration(11, value.name, value, true)),
    ...named.map(([name, value]) => declaration(12, name, value, false))
  ]
  const irVersion = integer(1, 10)
  const operatorSets = [nested(8, integer(2, 21)), nested(8, text(1, 'com.microsoft'), integer(2, 1))]
  return Buffer.concat([irVersion, nested(7, body.flat()), ...operatorSets].flat())
}
