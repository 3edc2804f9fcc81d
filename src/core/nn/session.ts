import fs from 'node:fs'
import { createRequire } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import type * as Ort from 'onnxruntime-node'
import { cachePath } from '../cache.ts'
import { runtimeFolder } from './cuda.ts'
import { Graph, type Value } from './graph.ts'
import { isTooLargeForOne, saveOnnx, toOnnx } from './onnx.ts'
import { type Data, type Tensor, typeOf } from './tensor.ts'

export const PROVIDERS = ['cuda', 'dml', 'coreml', 'webgpu', 'cpu'] as const
export type Provider = (typeof PROVIDERS)[number]

/** A tensor in onnxruntime's hands, perhaps in a GPU's memory. */
export type Held = Ort.Tensor
export type Feeds = Record<string, Tensor<Data>>

let runtime: typeof Ort | undefined

/** Loaded on first use, because the library reads the telemetry switch as it loads. */
export function onnxruntime(): typeof Ort {
  process.env.ORT_DISABLE_TELEMETRY = '1'
  return (runtime ??= createRequire(import.meta.url)(runtimeFolder()))
}

export function hold({ data, shape }: Tensor<Data>): Held {
  return new (onnxruntime().Tensor)(typeOf(data), data as Float32Array, shape)
}

export interface SessionOptions {
  /** Outputs to leave in the GPU's memory, where the provider can. */
  keepOnDevice?: string[]
  /** With the arena on, a graph that needs over 2 GiB kills an Electron utility process. Elsewhere it stays on, for speed. */
  large?: boolean
}

/** A graph that is ready to run. */
export class Session<Output extends string = string> {
  readonly #session: Ort.InferenceSession

  private constructor(session: Ort.InferenceSession) {
    this.#session = session
  }

  static async load(model: Uint8Array | string, provider: Provider, options: SessionOptions = {}): Promise<Session> {
    const onDevice = provider === 'webgpu' ? (options.keepOnDevice ?? []) : []
    const session = await onnxruntime().InferenceSession.create(model as Uint8Array, {
      executionProviders: [provider],
      intraOpNumThreads: Number(process.env.TROPONYM_THREADS) || os.availableParallelism(),
      enableCpuMemArena: !(options.large && (process as { type?: string }).type === 'utility'),
      // A pattern is planned per shape, and ours change with every batch. DirectML forbids it too.
      enableMemPattern: false,
      logSeverityLevel: 4,
      extra: {
        session: {
          // Each session has threads of its own. Left spinning, they would take the cores from the next and the window.
          force_spinning_stop: '1',
          // Without VNNI, an x64 processor overflows on signed 8-bit weights. This makes them unsigned there.
          x64quantprecision: '1'
        }
      },
      ...(onDevice.length > 0 && {
        preferredOutputLocation: Object.fromEntries(onDevice.map((name) => [name, 'gpu-buffer' as const]))
      })
    })
    return new Session(session)
  }

  static build<Output extends string>(
    provider: Provider,
    define: (graph: Graph) => Record<Output, Value>,
    options?: SessionOptions
  ): Promise<Session<Output>> {
    const graph = new Graph()
    return Session.of(graph, define(graph), provider, options)
  }

  static async of(
    graph: Graph,
    outputs: Record<string, Value>,
    provider: Provider,
    options?: SessionOptions
  ): Promise<Session> {
    if (!isTooLargeForOne(graph)) return Session.load(toOnnx(graph, outputs), provider, options)
    const folder = fs.mkdtempSync(cachePath('graphs', 'large-'))
    try {
      saveOnnx(path.join(folder, 'model.onnx'), graph, outputs)
      return await Session.load(path.join(folder, 'model.onnx'), provider, { ...options, large: true })
    } finally {
      // Windows keeps a file that is in use. It then goes when the cache is cleared.
      await fs.promises.rm(folder, { recursive: true }).catch(() => {})
    }
  }

  async run(feeds: Feeds): Promise<Record<Output, Tensor>> {
    const results = Object.entries(await this.runHeld(feeds, {}))
    const tensors = results.map(([name, { data, dims }]) => [name, { data, shape: dims }])
    return Object.fromEntries(tensors)
  }

  runHeld(feeds: Feeds, held: Record<string, Held>): Promise<Record<string, Held>> {
    const fed = Object.fromEntries(Object.entries(feeds).map(([name, tensor]) => [name, hold(tensor)]))
    return this.#session.run({ ...fed, ...held })
  }

  close(): Promise<void> {
    return this.#session.release()
  }
}

/** The Node binding aborts the process if a GPU's tensor is asked for its data, so a graph has to copy it out. */
export async function readBack(held: Held): Promise<Tensor> {
  if (held.location === 'cpu') return { data: held.data as Float32Array, shape: held.dims }
  const copier = await Session.build('webgpu', (graph) => {
    const x = graph.input('x', held.dims)
    return { copy: graph.node('Max', [x, x], x.shape) }
  })
  const { copy } = await copier.runHeld({}, { x: held })
  await copier.close()
  return readBack(copy!)
}
