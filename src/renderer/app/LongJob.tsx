// Before a long job, the user hears what it will take and may decline.
import type { Forecast } from '../../core/training/forecast.ts'
import { duration, energyLine } from '../../core/wording.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Cancelled } from './calls.ts'
import { signal } from './signal.ts'

const LONG_SECONDS = 120

const asked = signal<{ title: string; forecast: Forecast; answer(isWanted: boolean): void } | null>(null)

export async function agreeTo(title: string, forecast: Forecast): Promise<void> {
  if (forecast.seconds > LONG_SECONDS && !(await new Promise((answer) => asked.set({ title, forecast, answer }))))
    throw new Cancelled()
}

export function LongJob() {
  const question = asked.use()
  if (!question) return null
  const { title, forecast, answer } = question
  const close = () => {
    answer(false)
    asked.set(null)
  }
  return (
    <Dialog title={title} action="Start" onSubmit={() => answer(true)} onClose={close}>
      <p>
        Expect about <b>{duration(forecast.seconds)}</b> on this computer's processor, and {energyLine(forecast.energy)}
        .
      </p>
      <p className="muted">
        It is quicker on a GPU, and for sentences that were encoded before. You can go on annotating, and cancel it.
      </p>
    </Dialog>
  )
}
