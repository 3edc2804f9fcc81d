import { useEffect, useRef, useState } from 'react'

/** How long a first digit waits for a second. */
const WAIT_MILLISECONDS = 650

/** Reads sense numbers of any length. A number is given as soon as no further digit could follow, or at any other key. */
export function useNumberKeys() {
  const waiting = useRef<{ digits: number; timer: number; pick(): void }>(null)
  const [typed, setTyped] = useState<number>()

  const [flush] = useState(() => () => {
    const { timer, pick } = waiting.current ?? {}
    clearTimeout(timer)
    waiting.current = null
    setTyped(undefined)
    pick?.()
  })
  useEffect(() => flush, [flush])

  function press(digit: number, highest: number, pick: (number: number) => void): void {
    let digits = 10 * (waiting.current?.digits ?? 0) + digit
    if (digits > highest) {
      flush()
      digits = digit
    }
    if (digits < 1 || digits > highest) return
    clearTimeout(waiting.current?.timer)
    waiting.current = { digits, timer: window.setTimeout(flush, WAIT_MILLISECONDS), pick: () => pick(digits) }
    if (10 * digits > highest) flush()
    else setTyped(digits)
  }
  return { typed, press, flush }
}
