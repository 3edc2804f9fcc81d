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
