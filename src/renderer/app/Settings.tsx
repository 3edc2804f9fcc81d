import { useQuery } from '@tanstack/react-query'
import { decimal, DEVICE_NAMES, sizeOnDisk } from '../../core/wording.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Field } from '../components/Field.tsx'
import { attempt, jobs, queryOf, shell } from './calls.ts'

const CARBON = [
  ['overhead', 'System overhead', 1, 10],
  ['pue', 'PUE', 1, 10],
  ['intensity', 'Grid, kg CO₂e per kWh', 0, 5]
] as const

const CLEARING = 'Clear the cache? No work is lost, but the next training must download and encode again.'

export function Settings({ onClose }: { onClose(): void }) {
  const { data: state } = useQuery(queryOf('shell', 'state'))
  const { data: cache } = useQuery(queryOf('shell', 'cacheSize'))
  const devices = useQuery({ ...queryOf('jobs', 'devices'), meta: { isSteady: true } })
  if (!state) return null
  const { probes = [], chosen } = devices.data ?? {}
  const submit = (form: FormData) =>
    attempt(() =>
      shell.setPreferences({
        annotator: String(form.get('annotator')),
        device: String(form.get('device')),
        carbon: {
          overhead: Number(form.get('overhead')),
          pue: Number(form.get('pue')),
          intensity: Number(form.get('intensity'))
        }
      })
    )
  return (
    <Dialog title="Settings" action="Save" isWide onSubmit={submit} onClose={onClose}>
      <Field label="Your name, as it is recorded with your judgements">
        <input name="annotator" required defaultValue={state.annotator} />
      </Field>
      <Field label="Device for training">
        <select name="device" defaultValue={state.device}>
          {[
            ...new Set([
              'auto',
              'cpu',
              state.device,
              ...probes.filter(({ works }) => works).map(({ provider }) => provider)
            ])
          ].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <p className="muted">
        {chosen
          ? `auto takes ${DEVICE_NAMES[chosen.provider]}. ${chosen.reason}`
          : (devices.error?.message ?? 'Trying the devices…')}
      </p>
      <ul className="plain stack">
        {probes.map(({ provider, works, gigaflops, advice }) => (
          <li key={provider}>
            <b>{DEVICE_NAMES[provider]}</b>{' '}
            {works ? `works, at ${decimal(gigaflops, 0)} GFLOP/s.` : `does not work. ${advice}`}{' '}
            {provider === 'cuda' && !works && (
              <button type="button" onClick={() => attempt(() => jobs.installCuda().then(() => devices.refetch()))}>
                Download the provider
              </button>
            )}
          </li>
        ))}
      </ul>
      <h3>Carbon</h3>
      <div className="row low">
        {CARBON.map(([name, label, min, max]) => (
          <Field key={name} label={label}>
            <input
              name={name}
              type="number"
              step="any"
              min={min}
              max={max}
              required
              defaultValue={state.carbon[name]}
            />
          </Field>
        ))}
      </div>
      <p className="muted">A job's CO₂e is its energy times these three.</p>
      <h3>Cache</h3>
      <div className="row">
        <p>
          The cache holds {sizeOnDisk(cache?.bytes ?? 0)} of downloads and vectors, in {cache?.folder}.
        </p>
        <button type="button" className="push" onClick={() => confirm(CLEARING) && attempt(() => shell.clearCache())}>
          Clear the cache
        </button>
      </div>
    </Dialog>
  )
}
