import { extent, line, scaleLinear } from 'd3'
import { useState } from 'react'
import { duration } from '../../core/wording.ts'
import type { RunningJob } from '../../main/contract.ts'
import { runningJobs, shell } from './calls.ts'

const [WIDTH, HEIGHT] = [180, 26]

function LossCurve({ points }: { points: [fraction: number, loss: number][] }) {
  const y = scaleLinear(extent(points, ([, loss]) => loss) as [number, number], [HEIGHT - 2, 2])
  return (
    <>
      <svg width={WIDTH} height={HEIGHT} role="img" aria-label="The loss over this training" className="loss">
        <path
          d={line<[number, number]>(
            ([fraction]) => fraction * WIDTH,
            ([, loss]) => y(loss)
          )(points)!}
        />
      </svg>
      <span className="muted number">loss {points.at(-1)![1].toFixed(2)}</span>
    </>
  )
}

function Job({ job: { id, progress } }: { job: RunningJob }) {
  const { stage = 'Starting', done = 0, total = 0, secondsLeft, loss } = progress ?? {}
  const [curve, setCurve] = useState({ stage, points: [] as [number, number][] })
  const [last, fraction] = [curve.stage === stage ? curve.points.at(-1) : undefined, done / total]
  if (loss !== undefined && fraction > (last?.[0] ?? -1) + 1 / WIDTH) {
    // A batch's loss is noisy, so the curve is smoothed.
    setCurve({ stage, points: [...(last ? curve.points : []), [fraction, last ? 0.7 * last[1] + 0.3 * loss : loss]] })
  }
  return (
    <div className="job">
      <span>
        {stage}
        {total === 0 && done > 0 && `: ${done.toLocaleString('en')}`}
      </span>
      <progress aria-label={stage} max={total || undefined} value={total > 0 ? done : undefined} />
      {secondsLeft ? <span className="muted number">{duration(Math.ceil(secondsLeft))} left</span> : null}
      {last && <LossCurve points={curve.points} />}
      <button onClick={() => shell.cancel(id)}>Cancel</button>
    </div>
  )
}

export function JobBar() {
  return runningJobs
    .use()
    .filter(({ name }) => name !== 'devices')
    .map((job) => <Job key={job.id} job={job} />)
}
