import fs from 'node:fs'
import path from 'node:path'
import envPaths from 'env-paths'

/** A path in the user's cache folder, whose parent exists. All that lies there can be made again. */
export function cachePath(...parts: string[]): string {
  const file = path.resolve(process.env.TROPONYM_CACHE || envPaths('troponym', { suffix: '' }).cache, ...parts)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  return file
}

/** A reader sees the old file or the whole new one, also after a kill. */
export function writeWhole(file: string, data: Uint8Array | string): void {
  const partial = `${file}.${process.pid}.part`
  fs.writeFileSync(partial, data)
  fs.renameSync(partial, file)
}

const PARTS = ['vectors', 'graphs', 'models', 'corpora', 'checkpoints', 'runtimes']

export function cacheSize(): { folder: string; bytes: number } {
  const files = PARTS.map((part) => cachePath(part))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true, withFileTypes: true }))
  const sizes = files.map(
    (file) => fs.statSync(path.join(file.parentPath, file.name), { throwIfNoEntry: false })?.size ?? 0
  )
  return { folder: path.dirname(cachePath('vectors')), bytes: sizes.reduce((a, b) => a + b, 0) }
}

/** Only our own parts, since TROPONYM_CACHE may name a folder that holds other things. */
export function clearCache(): void {
  for (const part of PARTS) fs.rmSync(cachePath(part), { recursive: true, force: true })
}
