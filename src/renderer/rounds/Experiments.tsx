import { useState } from 'react'
import { localTime } from '../../core/wording.ts'
import { attempt, jobs, runningJobs, shell, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { adjust, usePlace } from '../app/route.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Empty, Waiting } from '../components/Empty.tsx'
import { asOptions, Choice } from '../components/Field.tsx'
import { FindingsView } from '../components/FindingsView.tsx'
import { OptionFields, optionsIn } from '../components/OptionFields.tsx'

export function Experiments() {
  const [query, place] = [useStore('experiments'), usePlace('rounds')]
  const [isAsking, setIsAsking] = useState(false)
  const isRunning = runningJobs.use().some(({ name }) => name === 'experiment')
  if (!query.data) return <Waiting query={query} />
  const { name, description, reads, options, findings } =
    query.data.find((one) => one.name === place.experiment) ?? query.data[0]!
  const run = (form: FormData) =>
    void attempt(async () => {
      const [file] = reads ? await shell.choose('file', reads) : []
      await jobs.experiment(name, optionsIn(form, options), file)
      notify(`The experiment ${name} has ended. Its findings stand under Rounds.`)
    })
  const save = () =>
    attempt(async () => {
      const [folder] = await shell.choose('folder', 'A folder for the findings')
      notify(`Saved ${(await jobs.saveFindings(findings!, folder!)).join(', ')} in ${folder}.`)
    })
  return (
    <>
      <div className="bar">
        <Choice
          label="Experiment"
          value={name}
          options={asOptions(query.data.map((one) => one.name))}
          onChange={(experiment) => adjust('rounds', { ...place, experiment })}
        />
        <button className="primary" disabled={isRunning} onClick={() => setIsAsking(true)}>
          {findings ? 'Run again…' : 'Run…'}
        </button>
        {findings && <button onClick={save}>Save to a folder…</button>}
        {findings && <span className="muted">on the tags of {localTime(findings.time)}</span>}
      </div>
      {findings ? (
        <div className="scroll page">
          <FindingsView findings={findings} />
        </div>
      ) : (
        <Empty title={isRunning ? 'An experiment is running' : 'This experiment has not been run here'}>
          <p>{description}. It runs in the background, and you can go on annotating.</p>
        </Empty>
      )}
      {isAsking && (
        <Dialog title={`Run ${name}`} action="Run" isWide onSubmit={run} onClose={() => setIsAsking(false)}>
          <p>
            {description}.{reads && ` You are then asked for ${reads}.`} With its defaults it takes from minutes to an
            hour on 2 cores.
          </p>
          <div className="form-grid">
            <OptionFields options={options} />
          </div>
        </Dialog>
      )}
    </>
  )
}
