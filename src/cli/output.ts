// Results go to standard output, and all else to standard error.
import { Job, type Progress } from '../core/job.ts'
import { duration } from '../core/wording.ts'

/** A corpus must not be able to move the cursor or change the terminal's colours. */
const harmless = (text: string): string => text.replace(/\p{Cc}+/gu, ' ')

export function remark(...lines: (string | null | false | undefined)[]): void {
  clearProgress()
  for (const line of lines) if (line) process.stderr.write(`${harmless(line)}\n`)
}

type Lines = (string | null | false | undefined)[]

export function print(options: { json?: boolean }, result: unknown, asText: () => Lines): void {
  clearProgress()
  const lines = options.json
    ? [JSON.stringify(result)]
    : asText()
        .filter((line) => typeof line === 'string')
        .map(harmless)
  process.stdout.write(lines.map((line) => `${line}\n`).join(''))
}

/** Aligned columns. Those that hold numbers stand to the right. */
export function columns(headers: string[], rows: (string | number)[][]): string[] {
  const isNumber = headers.map((_, column) => rows.every((cells) => /^[-+−–\d.,%]+$/.test(String(cells[column]))))
  const widths = headers.map((header, column) =>
    rows.reduce((width, cells) => Math.max(width, String(cells[column]).length), header.length)
  )
  const line = (cells: (string | number)[]) =>
    cells
      .map((cell, column) => String(cell)[isNumber[column] ? 'padStart' : 'padEnd'](widths[column]!))
      .join('  ')
      .trimEnd()
  return [headers, ...rows].map(line)
}

let isProgressShown = false

function clearProgress(): void {
  if (isProgressShown) process.stderr.write('\r\x1b[K')
  isProgressShown = false
}

function describe({ stage, done, total, secondsLeft, loss }: Progress): string {
  const amount = total > 0 ? `${Math.floor((100 * done) / total)}%` : done > 0 && done.toLocaleString('en')
  return harmless(
    [stage, amount, loss !== undefined && `loss ${loss.toFixed(3)}`, secondsLeft && `${duration(secondsLeft)} left`]
      .filter(Boolean)
      .join(', ')
  )
}

/** A terminal has one line that changes. A log gets a line every few seconds, so quick work and its failures stay one line. */
export function terminalJob(): Job {
  let loggedAt = performance.now() - 5000
  return new Job((progress) => {
    if (process.stderr.isTTY) {
      process.stderr.write(`\r\x1b[K${describe(progress).slice(0, process.stderr.columns - 1)}`)
      isProgressShown = true
    } else if (performance.now() - loggedAt > 8000) {
      remark(describe(progress))
      loggedAt = performance.now()
    }
  })
}
