import fs from 'node:fs'
import { seeded } from '../random.ts'
import { DEVICE_NAMES } from '../wording.ts'
import { hasCudaProvider } from './cuda.ts'
import { cast, matmul } from './ops.ts'
import { onnxruntime, type Provider, PROVIDERS, Session } from './session.ts'
import { dot, normal, row, zeros } from './tensor.ts'

export interface Device {
  provider: Provider
  /** Why this one, in a sentence for the user. */
  reason: string
}

export interface Probe {
  provider: Provider
  works: boolean
  gigaflops: number | null
  /** Why it does not work, and what to install. */
  advice: string | null
}

const ADVICE: Record<Provider, string> = {
  cuda: 'It needs an NVIDIA driver, CUDA 13, cuDNN 9 and the provider, which Settings or `troponym devices --install cuda` downloads.',
  dml: 'It needs a DirectX 12 graphics driver.',
  coreml: 'It needs Apple silicon.',
  webgpu: "It needs the graphics card's own driver, and on Linux the Vulkan loader (libvulkan1).",
  cpu: 'Install Troponym again.'
}

const [SIZE, PRODUCTS] = [512, 4]

/** The processor encodes in 8 bits at about twice its float32 speed, so a GPU must beat that to be worth using. */
const WORTHWHILE = 2

function offered(): Provider[] {
  const built = new Set(
    onnxruntime()
      .listSupportedBackends()
      .map(({ name }) => name)
  )
  return PROVIDERS.filter((provider) => built.has(provider))
}

/** Where a provider plainly cannot start, it is not tried, because its libraries would complain on standard error. */
function isHopeless(provider: Provider): boolean {
  if (provider === 'cuda') return !hasCudaProvider()
  if (
    provider !== 'webgpu' ||
    process.platform !== 'linux' ||
    process.env.VK_ICD_FILENAMES ||
    process.env.VK_DRIVER_FILES
  )
    return false
  return !['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some((node) => fs.existsSync(node))
}

/** Runs a few matrix products, checks the first, and times them. Being compiled in does not mean that a provider works. */
async function probe(provider: Provider): Promise<Probe> {
  const failed = { provider, works: false, gigaflops: null, advice: ADVICE[provider] }
  if (isHopeless(provider)) return failed
  const [weight, x] = ['weight', 'x'].map((name) => normal([SIZE, SIZE], SIZE ** -0.5, seeded(name)))
  try {
    const session = await Session.build(provider, (graph) => {
      const matrix = graph.constant(weight!)
      const first = matmul(graph.input('x', [SIZE, SIZE]), matrix, { flipB: true })
      let last = first
      for (let product = 1; product < PRODUCTS; product++) last = matmul(last, matrix)
      return { first, last }
    })
    const { first } = await session.run({ x: x! })
    let [fastest, spent] = [Infinity, 0]
    for (let run = 0; run < 5 && spent < 200; run++) {
      const start = performance.now()
      await session.run({ x: x! })
      fastest = Math.min(fastest, performance.now() - start)
      spent += fastest
    }
    await session.close()
    const isRight = row(first, 1).every(
      (value, column) => Math.abs(value - dot(row(x!, 1), row(weight!, column))) < 2e-3
    )
    if (!isRight) return { ...failed, advice: 'It gave wrong results. Update its driver.' }
    return { provider, works: true, gigaflops: (2 * PRODUCTS * SIZE ** 3) / fastest / 1e6, advice: null }
  } catch {
    return failed
  }
}

/** Not every WebGPU device computes in half precision. */
export async function hasHalfPrecision(provider: Provider): Promise<boolean> {
  try {
    const session = await Session.build(provider, (graph) => {
      const x = cast(graph.input('x', [8, 8]), 'float16')
      return { y: cast(matmul(x, x), 'float32') }
    })
    await session.run({ x: zeros(8, 8) }).finally(() => session.close())
    return true
  } catch {
    return false
  }
}

export async function probeAll(): Promise<Probe[]> {
  const probes: Probe[] = []
  for (const provider of offered()) probes.push(await probe(provider))
  return probes
}

/** `name` is a provider, `directml`, or `auto`. */
export async function chooseDevice(name = 'auto'): Promise<Device> {
  const wanted = name.toLowerCase().replace('directml', 'dml')
  if (wanted === 'cpu') return { provider: 'cpu', reason: 'It was asked for.' }
  if (wanted !== 'auto') {
    const provider = offered().find((known) => known === wanted)
    if (!provider)
      throw new Error(`There is no device "${name}" on this system. Choose from auto, ${offered().join(', ')}.`)
    const { works, advice } = await probe(provider)
    if (!works) throw new Error(`${DEVICE_NAMES[provider]} does not work here. ${advice}`)
    return { provider, reason: 'It was asked for.' }
  }
  const passedOver: string[] = []
  for (const provider of offered().filter((known) => known !== 'cpu')) {
    const { gigaflops } = await probe(provider)
    const ratio = gigaflops && gigaflops / (await probe('cpu')).gigaflops!
    if (ratio && ratio > WORTHWHILE)
      return { provider, reason: `It ran a probe ${ratio.toFixed(1)} times as fast as the CPU.` }
    passedOver.push(`${DEVICE_NAMES[provider]} ${ratio ? 'is no faster' : 'is not available'}`)
  }
  return {
    provider: 'cpu',
    reason: passedOver.length > 0 ? `${passedOver.join(', and ')}.` : 'This build has no GPU provider.'
  }
}
