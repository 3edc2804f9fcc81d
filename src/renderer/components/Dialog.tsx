import { type ReactNode, useId, useLayoutEffect, useRef } from 'react'

interface Props {
  title: string
  /** The label of the button that submits. */
  action?: string
  isWide?: boolean
  /** The dialog stays open if this gives false. */
  onSubmit?(form: FormData): unknown
  onClose(): void
  children: ReactNode
}

export function Dialog({ title, action, isWide, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => dialog.current!.showModal(), [])
  // The dialog's own event comes later, and could close one that a quick hand has opened since.
  function close(): void {
    dialog.current!.close()
    onClose()
  }
  return (
    <dialog ref={dialog} className={isWide ? 'wide' : undefined} aria-labelledby={id} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          if (onSubmit?.(new FormData(event.currentTarget, event.nativeEvent.submitter)) !== false) close()
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <div className="row dialog-actions">
          <button type="button" className="push" onClick={close}>
            {onSubmit ? 'Cancel' : 'Close'}
          </button>
          {action && <button className="primary">{action}</button>}
        </div>
      </form>
    </dialog>
  )
}
