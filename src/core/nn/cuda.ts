// onnxruntime looks for its CUDA provider beside itself, and an installed app cannot write there. So the provider goes
// into the cache with a copy of the runtime, which is then loaded in place of the app's own.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { unzipSync } from 'fflate'
import { z } from 'zod'
import { cachePath } from '../cache.ts'
import { download, request } from '../download.ts'
import type { Job } from '../job.ts'

const load = createRequire(import.meta.url)
const LIBRARIES = /^runtimes\/linux-x64\/native\/libonnxruntime_providers_(cuda|shared)\.so$/
const Feed = z.object({ resources: z.array(z.object({ '@id': z.string(), '@type': z.string() })) })

/** In an installed app it lies beside the archive, since a folder cannot be copied out of that. */
const ownRuntime = () =>
  path.dirname(load.resolve('onnxruntime-node/package.json')).replace(/(?<=\bapp\.asar)(?=[\\/])/, '.unpacked')
const copyFolder = () => cachePath('runtimes', `cuda-${load('onnxruntime-node/package.json').version}`)

/** The folder of the package to load. */
export function runtimeFolder(): string {
  return fs.existsSync(copyFolder()) ? path.join(copyFolder(), 'node_modules', 'onnxruntime-node') : ownRuntime()
}

const nativePart = () => path.join('bin', fs.readdirSync(path.join(ownRuntime(), 'bin'))[0]!, 'linux', 'x64')

export const hasCudaProvider = (): boolean =>
  fs.existsSync(path.join(runtimeFolder(), nativePart(), 'libonnxruntime_providers_cuda.so'))

/** It takes effect in processes that have not loaded onnxruntime yet. The runtime's package names the feed and the version. */
export async function installCuda(job: Job, feed?: string): Promise<void> {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new Error('The CUDA provider is for Linux on x64. On Windows, DirectML drives NVIDIA cards.')
  if (fs.existsSync(copyFolder())) return
  const name = 'The CUDA provider'
  const { feeds, packages } = load(path.join(ownRuntime(), 'script', 'install-metadata.js'))
  const { name: id, versions } = Object.entries<{ name: string; versions: { version: string }[] }>(packages).find(
    ([key]) => key.includes('linux/x64')
  )![1]
  const response = await request(name, feed ?? feeds.nuget.index)
  if (!response.ok) throw new Error(`${name} could not be downloaded: HTTP ${response.status}.`)
  const base = Feed.parse(await response.json()).resources.find(
    (resource) => resource['@type'] === 'PackageBaseAddress/3.0.0'
  )!['@id']
  const url = `${base}${`${id}/${versions[0]!.version}/${id}.${versions[0]!.version}.nupkg`.toLowerCase()}`
  const archive = await download({ name, url }, `${copyFolder()}.nupkg`, job)

  await job.progress('Unpacking')
  const partial = `${copyFolder()}.part`
  try {
    const libraries = Object.entries(
      unzipSync(fs.readFileSync(archive), { filter: (member) => LIBRARIES.test(member.name) })
    )
    if (libraries.length < 2) throw new Error(`${name}'s package lacks its libraries.`)
    const copy = path.join(partial, 'node_modules', 'onnxruntime-node')
    const native = nativePart()
    for (const part of ['package.json', 'dist', native])
      fs.cpSync(path.join(ownRuntime(), part), path.join(copy, part), { recursive: true })
    const common = path.resolve(
      createRequire(path.join(ownRuntime(), 'package.json')).resolve('onnxruntime-common'),
      '../../..'
    )
    fs.cpSync(common, path.join(partial, 'node_modules', 'onnxruntime-common'), { recursive: true })
    for (const [member, bytes] of libraries) fs.writeFileSync(path.join(copy, native, path.basename(member)), bytes)
    fs.renameSync(partial, copyFolder())
  } finally {
    for (const leftover of [partial, archive]) fs.rmSync(leftover, { recursive: true, force: true })
  }
}
