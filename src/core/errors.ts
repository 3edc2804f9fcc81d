// The system's failures in the user's terms. A failed write is rolled back, so none of them loses saved work.

export const DAMAGED = 'The project file is damaged. Restore a backup: File ▸ Backups, or `troponym backups PROJECT`.'

const CAUSES: [code: RegExp, message: (file: string) => string][] = [
  [
    /^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG)/,
    () => 'The disk is full. Free some space and try again; what was saved before is safe.'
  ],
  [/^(SQLITE_IOERR|EIO)/, () => 'The disk could not be read or written. Check that it is connected and not full.'],
  [
    /^SQLITE_(READONLY|CANTOPEN)/,
    () => 'The project or its folder cannot be written to. Copy it to a folder of your own.'
  ],
  [/^SQLITE_(CORRUPT|NOTADB)/, () => DAMAGED],
  [/^SQLITE_BUSY/, () => 'Another program is writing to the project. Try again when it has finished.'],
  [/^(EACCES|EPERM|EROFS)$/, (file) => `${file} is read-only, or not yours to use. Choose a folder of your own.`],
  [/^ENOENT$/, (file) => `There is no ${file}.`],
  [/^EISDIR$/, (file) => `${file} is a folder, where a file is needed.`]
]

export function explained(error: unknown): Error {
  const { code = '', path = 'The file', message } = error as NodeJS.ErrnoException
  const known = CAUSES.find(([pattern]) => pattern.test(code))?.[1]
  if (known) return new Error(known(path.replace(/\.\d+\.part$/, '')), { cause: error })
  // SQLite does not notice damage inside a value, so that comes to light as a slip of the program.
  if ([TypeError, RangeError, SyntaxError].some((kind) => error instanceof kind))
    return new Error(`A file is damaged, or Troponym has a fault: ${message}`, { cause: error })
  return error as Error
}
