import fs from 'node:fs'
import path from 'node:path'
import envPaths from 'env-paths'

const cacheFolder = () => path.resolve(process.env.TROPONYM_CACHE || envPaths('troponym', { suffix: '' }).cache)

/** The refusal of a file, with the cure if it is one of the cache's. */
export function damaged(file: string, cause: unknown, otherwise = ''): Error {
  const cure = '. Delete it, or clear the cache in Settings or with `troponym cache --clear`: no work is lost'
  return new Error(`${file} is damaged${file.startsWith(cacheFolder() + path.sep) ? cure : otherwise}.`, { cause })
}

/** A path in the user's cache folder, whose parent exists. All that lies there can be made again. */
export function cachePath(...parts: string[]): string {
  const file = path.join(cacheFolder(), ...parts)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  return file
}

const PARTS = ['vectors', 'graphs', 'models', 'corpora', 'checkpoints', 'runtimes']

export function cacheSize(): { folder: string; bytes: number } {
  const files = PARTS.map((part) => cachePath(part))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true, withFileTypes: true }))
  const sizes = files.map(
    (file) => fs.statSync(path.join(file.parentPath, file.name), { throwIfNoEntry: false })?.size ?? 0
  )
  return { folder: cacheFolder(), bytes: sizes.reduce((a, b) => a + b, 0) }
}

/** Only our own parts, since TROPONYM_CACHE may name a folder that holds other things. */
export function clearCache(): void {
  for (const part of PARTS) fs.rmSync(cachePath(part), { recursive: true, force: true })
}
