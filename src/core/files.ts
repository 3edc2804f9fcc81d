// Writing files so that a kill or a full disk leaves the old one whole.
import fs from 'node:fs'
import path from 'node:path'

function sync(file: string, flags: string): void {
  const descriptor = fs.openSync(file, flags)
  try {
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

/** Is filled under another name, and takes that of `file` when it is whole and on the disk. */
export class PartialFile {
  readonly path: string
  readonly #file: string

  constructor(file: string) {
    this.#file = file
    this.path = `${file}.${process.pid}.part`
    fs.mkdirSync(path.dirname(path.resolve(file)), { recursive: true })
    this[Symbol.dispose]()
  }

  finish(): void {
    sync(this.path, 'r+')
    fs.renameSync(this.path, this.#file)
    // The new name is on the disk only once its folder is. Windows cannot open a folder.
    if (process.platform !== 'win32') sync(path.dirname(this.#file), 'r')
  }

  [Symbol.dispose](): void {
    fs.rmSync(this.path, { force: true })
  }
}

export function writeWhole(file: string, data: Uint8Array | string): void {
  using partial = new PartialFile(file)
  fs.writeFileSync(partial.path, data)
  partial.finish()
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** The partial files in a folder that no other process is still writing. */
export function leftovers(folder: string): string[] {
  return fs.readdirSync(folder).filter((name) => {
    const pid = Number(/\.(\d+)\.part(-journal)?$/.exec(name)?.[1])
    return pid > 0 && (pid === process.pid || !isRunning(pid))
  })
}

/** For a path that a project may hold. Merely looking at such a one would contact the host that it names. */
export function refuseNetworkPath(file: string): void {
  if (/^[\\/]{2}|^[\\/]\?\?/.test(file) || /^\/net\//i.test(path.resolve(file)))
    throw new Error(`${file} names another computer. Copy it to this one, or mount that folder under a local name.`)
}
