import type { Round } from '../../core/project/rounds.ts'
import { counted } from '../../core/text.ts'
import type { TrainRequest } from '../../core/training/train.ts'
import type { Comparison } from '../../core/views/compare.ts'
import { DEVICE_NAMES, duration, leftOutRemark } from '../../core/wording.ts'
import { attempt, jobs, store } from '../app/calls.ts'
import { agreeTo } from '../app/LongJob.tsx'
import { notify } from '../app/notices.ts'
import { go, showSentences } from '../app/route.ts'

function Result({ round, comparison }: { round: Round; comparison: Comparison | undefined }) {
  const { id, previous, seconds, device, kind, remark } = round
  const change = comparison?.untouched
  const show = (what: string) => showSentences({ round: id, versus: previous!, where: { change: what, judged: 'no' } })
  return (
    <p>
      <b>Round {id} is ready</b>, after a {kind === 'full' ? 'full training' : kind} of {duration(seconds)} on{' '}
      <span title={device!.reason}>{DEVICE_NAMES[device!.provider]}</span>.{' '}
      {change && change.items > 0 && (
        <>
          Among the {counted(change.items, 'tagged item')} that you did not touch, it{' '}
          <button className="link" onClick={() => show('fixed')}>
            fixed {change.fixed}
          </button>{' '}
          and{' '}
          <button className="link" onClick={() => show('broken')}>
            broke {change.broken}
          </button>
          .{' '}
        </>
      )}
      {comparison && `In all, ${counted(comparison.agreement.differing, 'prediction')} changed. `}
      {leftOutRemark(round)} {remark}{' '}
      {previous && (
        <button className="link" onClick={() => go('rounds', { pair: [previous, id] })}>
          Compare the two rounds
        </button>
      )}
    </p>
  )
}

/** Trains in the background, and then tells what changed. */
export function retrain(request: TrainRequest = {}, { isAgreed = false } = {}): Promise<Round | undefined> {
  return attempt(async () => {
    if (!isAgreed) await agreeTo('Train now?', await store.forecastTraining(request))
    const round = await jobs.train(request)
    const comparison = round.previous
      ? await store.compareRounds({}, round.previous, round.id).catch(() => undefined)
      : undefined
    notify(<Result round={round} comparison={comparison} />)
    return round
  })
}
