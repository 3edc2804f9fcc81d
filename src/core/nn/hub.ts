// Finds a model's files: in a folder, in a cache, or on Hugging Face.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import { cachePath, damaged } from '../cache.ts'
import { checksumOf, download, request } from '../download.ts'
import { explained } from '../errors.ts'
import { refuseNetworkPath, writeWhole } from '../files.ts'
import type { Job } from '../job.ts'
import { architectureIn } from './families/index.ts'

const [SETTINGS, WHOLE, INDEX] = [
  ['config.json', 'tokenizer.json'],
  'model.safetensors',
  'model.safetensors.index.json'
]
/** A shard's name comes from a stranger's file, so it must stay in the folder. */
const Index = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) })

/** Any other model is pinned to the commit that its first download found. */
const PINNED: Record<string, string> = {
  'FacebookAI/roberta-base': 'e2da8e2f811d1448a5b465c236feacd80ffbac7b',
  'sentence-transformers/all-MiniLM-L6-v2': '1110a243fdf4706b3f48f1d95db1a4f5529b4d41'
}

export interface ModelFiles {
  /** Finds the same files again: a folder's full path, or `name@commit`. */
  source: string
  /** Changes whenever the files do. */
  revision: string
  folder: string
  /** The names of the files that hold the weights. */
  weights: string[]
}

/** The encoder is not on this computer and cannot be fetched. */
export class EncoderUnavailable extends Error {}

class NotOnHub extends Error {}

function weightsIn(folder: string): string[] {
  const index = path.join(folder, INDEX)
  if (!fs.existsSync(index)) return [WHOLE]
  try {
    return [...new Set(Object.values(Index.parse(JSON.parse(fs.readFileSync(index, 'utf8'))).weight_map))]
  } catch (cause) {
    throw damaged(index, cause)
  }
}

const missingIn = (folder: string) =>
  [...SETTINGS, ...weightsIn(folder)].filter((file) => !fs.existsSync(path.join(folder, file)))
const hubHome = () =>
  process.env.HF_HOME || path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'huggingface')

/** `hf auth login` leaves the token in a file. An app that is started by a click sees no shell's variables. */
function authorisation(): Record<string, string> {
  const file = process.env.HF_TOKEN_PATH || path.join(hubHome(), 'token')
  const token = (process.env.HF_TOKEN || (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '')).trim()
  return token ? { authorization: `Bearer ${token}` } : {}
}

const addressOf = (name: string, revision: string, file: string) =>
  `${(process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '')}/${name}/resolve/${revision}/${file}`

function standardCache(name: string): string {
  return path.join(process.env.HF_HUB_CACHE || path.join(hubHome(), 'hub'), `models--${name.replace('/', '--')}`)
}

/** The hub puts the commit and checksum on its own answer, not on that of the storage to which it redirects. */
async function describe(name: string, url: string, hops = 5): Promise<{ commit: string; checksum: string }> {
  const headers = { ...authorisation(), 'accept-encoding': 'identity' }
  const response = await request(name, url, { method: 'HEAD', redirect: 'manual', headers })
  const tag = response.headers.get('x-linked-etag') ?? (response.ok ? response.headers.get('etag') : null)
  const [commit, location] = [response.headers.get('x-repo-commit'), response.headers.get('location')]
  if (tag && commit && /^[0-9a-f]{40}$/.test(commit)) return { commit, checksum: tag.replace(/^W\/|"/g, '') }
  if (location?.startsWith('/') && hops > 0) return describe(name, new URL(url).origin + location, hops - 1)
  const cause = [401, 403].includes(response.status)
    ? 'it is gated, private or unknown. For a gated model, accept its terms on Hugging Face and set HF_TOKEN'
    : `the hub has no ${path.posix.basename(url)} for it (HTTP ${response.status})`
  throw new (response.status === 404 ? NotOnHub : Error)(`${name} could not be downloaded: ${cause}.`)
}

async function commitOf(name: string, reference: string, ask: typeof describe): Promise<string> {
  if (/^[0-9a-f]{40}$/.test(reference)) return reference
  const own = cachePath('models', name, `${reference}.commit`)
  const known = [own, path.join(standardCache(name), 'refs', reference)].find((file) => fs.existsSync(file))
  if (known) return fs.readFileSync(known, 'utf8').trim()
  const { commit } = await ask(name, addressOf(name, reference, 'config.json'))
  writeWhole(own, commit)
  return commit
}

async function fromHub(name: string, reference: string, job: Job, mayDownload: boolean): Promise<ModelFiles> {
  const refusal = /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')
    ? `${name} could not be downloaded: HF_HUB_OFFLINE is set.`
    : !mayDownload && `The encoder ${name} is not on this computer. A training or retraining downloads it.`
  const ask = refusal ? () => Promise.reject(new Error(refusal)) : describe
  const commit = await commitOf(name, reference, ask)
  const standard = path.join(standardCache(name), 'snapshots', commit)
  const folder = missingIn(standard).length === 0 ? standard : cachePath('models', name, commit)
  fs.mkdirSync(folder, { recursive: true })
  async function fetchFile(file: string): Promise<void> {
    if (fs.existsSync(path.join(folder, file))) return
    const url = addressOf(name, commit, file)
    const { checksum } = await ask(name, url)
    await download({ name, url, checksum, headers: authorisation() }, path.join(folder, file), job)
  }
  for (const file of SETTINGS) await fetchFile(file)
  // Gigabytes are not downloaded for a model that would then be refused.
  architectureIn(folder, name)
  await fetchFile(weightsIn(folder)[0]!).catch((error) =>
    error instanceof NotOnHub ? fetchFile(INDEX).catch(() => Promise.reject(error)) : Promise.reject(error)
  )
  for (const file of weightsIn(folder)) await fetchFile(file)
  return { source: `${name}@${commit}`, revision: `${name}@${commit}`, folder, weights: weightsIn(folder) }
}

/** `model` is a folder, or a name on Hugging Face with an optional `@revision`. */
export async function findModel(model: string, job: Job, mayDownload = true): Promise<ModelFiles> {
  refuseNetworkPath(model)
  if (fs.statSync(model, { throwIfNoEntry: false })?.isDirectory()) {
    const folder = path.resolve(model)
    const [missing, weights] = [missingIn(folder), weightsIn(folder)]
    if (missing.length > 0) throw new Error(`The model folder ${model} must hold ${missing.join(', ')}.`)
    const checksums = await Promise.all([...SETTINGS, ...weights].map((file) => checksumOf(path.join(folder, file))))
    return { source: folder, revision: createHash('sha256').update(checksums.join()).digest('hex'), folder, weights }
  }
  const [, name, reference] = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w.-]*))?$/.exec(model) ?? []
  if (!name) throw new Error(`The encoder ${model} is neither a folder nor a model's name on Hugging Face.`)
  try {
    return await fromHub(name, reference ?? PINNED[name] ?? 'main', job, mayDownload)
  } catch (cause) {
    throw new EncoderUnavailable(explained(cause).message, { cause })
  }
}
