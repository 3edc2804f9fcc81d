import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { pipeline } from 'node:stream/promises'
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

export async function request(name: string, url: string, init?: RequestInit): Promise<Response> {
  try {
    return await fetch(url, init)
  } catch (cause) {
    throw new Error(`${name} could not be downloaded: ${new URL(url).host} is out of reach.`, { cause })
  }
}

/** Downloads to `file` unless it is there. A download that broke off goes on where it stopped. */
export async function download({ name, url, checksum, headers }: Download, file: string, job: Job): Promise<string> {
  if (fs.existsSync(file)) return file
  const partial = `${file}.part`
  const kept = fs.statSync(partial, { throwIfNoEntry: false })?.size ?? 0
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
  fs.renameSync(partial, file)
  return file
}
