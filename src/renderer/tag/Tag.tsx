import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import { duration, energyLine } from '../../core/wording.ts'
import { attempt, jobs, queryOf, shell, store } from '../app/calls.ts'
import { agreeTo } from '../app/LongJob.tsx'
import { notify } from '../app/notices.ts'
import { useSummary } from '../app/project.ts'
import { go } from '../app/route.ts'
import { signal } from '../app/signal.ts'
import { colourOf, Meter, percent, Sense } from '../components/Sense.tsx'
import { Sentence } from '../components/Sentence.tsx'
import './tag.css'

const typed = signal('')
const PAUSE_MILLISECONDS = 250

async function tagFile(kind: 'file' | 'folder'): Promise<void> {
  const [source] = await shell.choose(kind, 'Text to tag')
  await agreeTo('Tag this text?', await store.forecastTagging(source!))
  const out = await shell.chooseSave('tagged.jsonl')
  const { targets, seconds, energy } = await jobs.tag(source!, out)
  notify(`Tagged ${counted(targets, 'target')} into ${out}. It took ${duration(seconds)} and ${energyLine(energy)}.`)
}

export function Tag() {
  const { round } = useSummary()
  const text = typed.use()
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MILLISECONDS)
    return () => clearTimeout(timer)
  }, [text])
  const {
    data: targets,
    error,
    isFetching
  } = useQuery({
    ...queryOf('lookup', 'tryText', settled),
    enabled: Boolean(settled.trim()),
    placeholderData: keepPreviousData
  })
  const model = round?.training ? `round ${round.id}` : 'the ready-made model'
  const status = !settled.trim()
    ? `Each target's likeliest senses show as you type, by ${model}. Nothing is added to the project.`
    : targets
      ? `${counted(targets.length, 'target')}, by ${model}.`
      : isFetching &&
        `Loading the model.${round?.training ? '' : ' The first time, its encoder is downloaded (500 MB).'}`
  return (
    <div className="scroll try stack">
      <textarea
        className="sentence"
        aria-label="A sentence"
        placeholder="Type a sentence"
        rows={2}
        dir="auto"
        autoFocus
        value={text}
        onChange={({ target }) => typed.set(target.value)}
      />
      <div className="row">
        <p className={error ? 'bad' : 'muted'}>{error?.message ?? status}</p>
        <button className="push" onClick={() => attempt(() => tagFile('file'))}>
          Tag a whole file…
        </button>
        <button onClick={() => attempt(() => tagFile('folder'))}>A folder…</button>
      </div>
      {settled.trim() &&
        targets?.map(({ lemma, pos, senses, ...use }, index) => (
          <section key={index} className="tried">
            <div>
              <h2>
                <button className="link" onClick={() => go('senses', { entry: { lemma, pos } })}>
                  {spaced(lemma)}
                </button>{' '}
                <span className="muted">{pos}</span>
              </h2>
              <p className="muted">
                <Sentence {...use} reach={30} />
              </p>
            </div>
            <ul className="plain">
              {senses.map((sense) => (
                <li key={sense.id}>
                  <Meter share={sense.probability} colour={colourOf(sense.number)} />
                  <b className="number">{percent(sense.probability)}</b>
                  <span>
                    <Sense sense={sense} />
                  </span>
                </li>
              ))}
            </ul>
          </section>
        ))}
    </div>
  )
}
