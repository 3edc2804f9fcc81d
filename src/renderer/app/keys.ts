import { useEffectEvent, useLayoutEffect } from 'react'

/** Such as `Enter`, `f`, `Ctrl+z`, `Shift+4` or `Alt+ArrowLeft`. Ctrl stands for the Command key too. */
function nameOf(event: KeyboardEvent): string {
  // A digit is known by its place, so that it works with Shift and on a French keyboard.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1]
  const key = digit ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key)
  const isShifted = event.shiftKey && (digit !== undefined || /^[a-z]$|../.test(key))
  return [(event.ctrlKey || event.metaKey) && 'Ctrl', event.altKey && 'Alt', isShifted && 'Shift', key]
    .filter(Boolean)
    .join('+')
}

function belongsToControl(event: KeyboardEvent): boolean {
  const target = event.target as Element
  // The key that closed a dialog is still the dialog's.
  if (target.closest('dialog') || document.querySelector('dialog[open]')) return true
  if (target.matches('input:not([type=checkbox]), textarea, select')) return !/^Ctrl\+(\d|Enter)$/.test(nameOf(event))
  return (
    (event.key === 'Enter' || event.key === ' ') &&
    !event.ctrlKey &&
    target.matches(event.key === ' ' ? 'button, input, summary, [role=button]' : 'button, summary, [role=button]')
  )
}

/** `handlerFor` gives what a key does, or nothing to let it pass. A screen hears a key before the frame does. */
export function useKeys(
  handlerFor: (name: string, event: KeyboardEvent) => (() => unknown) | undefined | false,
  level: 'screen' | 'frame' = 'screen'
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = !event.defaultPrevented && !belongsToControl(event) && handlerFor(nameOf(event), event)
    if (!handler) return
    event.preventDefault()
    handler()
  })
  useLayoutEffect(() => {
    const target: GlobalEventHandlers = level === 'screen' ? document : window
    target.addEventListener('keydown', onKey)
    return () => target.removeEventListener('keydown', onKey)
  }, [level])
}
