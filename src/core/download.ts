import { createHash } from 'node:crypto'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { pipeline } from 'node:stream/promises'
import tls from 'node:tls'
import { leftovers } from './files.ts'
import type { Job } from './job.ts'

export interface Download {
  name: string
  url: string
  /** Hexadecimal: a sha256 of the bytes, or the 40 digits of a git blob id. */
  checksum?: string
  headers?: Record<string, string>
}

export async function checksumOf(file: string, kind: 'sha256' | 'git' = 'sha256'): Promise<string> {
  const hash = kind === 'git' ? createHash('sha1').update(`blob ${fs.statSync(file).size}\0`) : createHash('sha256')
  await pipeline(fs.createReadStream(file, { highWaterMark: 1 << 22 }), hash)
  return hash.digest('hex')
}

let isPrepared = false

/** By itself, Node's fetch ignores HTTPS_PROXY, and the certificates that a university has added to the system's. */
function prepareNetwork(): void {
  if (isPrepared) return
  http.setGlobalProxyFromEnv()
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')])
  isPrepared = true
}

export async function request(name: string, url: string, init?: RequestInit): Promise<Response> {
  prepareNetwork()
  try {
    return await fetch(url, init)
  } catch (cause) {
    throw new Error(`${name} could not be downloaded: ${new URL(url).host} is out of reach.`, { cause })
  }
}

/** Each process has a partial file of its own, and takes over what a finished one has left. Gives its size. */
function resume(file: string, partial: string): number {
  const folder = path.dirname(file)
  const left = leftovers(folder).find((name) => name.replace(/\.\d+\.part$/, '') === path.basename(file))
  try {
    if (left) fs.renameSync(path.join(folder, left), partial)
  } catch {
    // Another process took it first.
  }
  return fs.statSync(partial, { throwIfNoEntry: false })?.size ?? 0
}

/** Downloads to `file` unless it is there. A download that broke off goes on where it stopped. */
export async function download({ name, url, checksum, headers }: Download, file: string, job: Job): Promise<string> {
  if (fs.existsSync(file)) return file
  const partial = `${file}.${process.pid}.part`
  const kept = resume(file, partial)
  const response = await request(name, url, {
    headers: { ...headers, 'accept-encoding': 'identity', ...(kept > 0 && { range: `bytes=${kept}-` }) }
  })
  // 416 means that no byte is left to fetch.
  if (response.status !== 416) {
    if (!response.ok || !response.body) throw new Error(`${name} could not be downloaded: HTTP ${response.status}.`)
    let done = response.status === 206 ? kept : 0
    const total = done + Number(response.headers.get('content-length'))
    if (done === 0) fs.writeFileSync(partial, '')
    try {
      for await (const chunk of response.body) {
        fs.appendFileSync(partial, chunk)
        done += chunk.length
        await job.progress(`Downloading ${name} (${Math.ceil(total / 1e6)} MB)`, done, total)
      }
    } catch (cause) {
      if (!(cause instanceof TypeError)) throw cause
      throw new Error(`The download of ${name} broke off. Try again: it goes on where it stopped.`, { cause })
    }
  }
  if (checksum && (await checksumOf(partial, checksum.length === 40 ? 'git' : 'sha256')) !== checksum) {
    fs.rmSync(partial)
    throw new Error(`The download of ${name} does not match its checksum and was deleted. Try again.`)
  }
  // A power cut must not leave a file with a hole under the name that is trusted from now on.
  fs.appendFileSync(partial, '', { flush: true })
  fs.renameSync(partial, file)
  return file
}
