import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { CarbonFactors, energyOf } from '../../src/core/energy/carbon.ts'
import { raplCounter } from '../../src/core/energy/counters.ts'
import { Meter } from '../../src/core/energy/meter.ts'
import { Job } from '../../src/core/job.ts'
import { forecastTraining } from '../../src/core/training/forecast.ts'
import { train } from '../../src/core/training/train.ts'
import { CORPUS } from '../corpus.ts'
import { projectWith, run, scratch } from '../support.ts'

test('15.8 kWh are 13.5 kg on premises, and 7.5 at the lower bound', () => {
  expect(energyOf(15.8, 'nvml', CarbonFactors.parse({}))).toMatchObject({
    measured: true,
    co2eKg: expect.closeTo(13.5, 1),
    co2eKgBounds: [expect.closeTo(7.5, 1), expect.closeTo(16.6, 1)]
  })
})

test('RAPL counts packages once, also when a counter wraps', () => {
  const root = path.dirname(scratch('x'))
  function set(zone, name, energy_uj) {
    fs.mkdirSync(path.join(root, zone), { recursive: true })
    for (const [file, value] of Object.entries({ name, energy_uj, max_energy_range_uj: 10e6 }))
      fs.writeFileSync(path.join(root, zone, file), `${value}\n`)
  }
  const zones = [
    ['intel-rapl:0', 'package-0'],
    ['intel-rapl:0:0', 'core'],
    ['intel-rapl:1', 'psys']
  ]
  for (const zone of zones) set(...zone, 9e6)
  const counter = raplCounter(root)
  expect(counter.joules()).toBeUndefined()
  for (const zone of zones) set(...zone, 2e6)
  expect(counter.joules()).toBe(3)
  counter.stop()
})

test.skipIf(process.platform === 'win32')(
  "a GPU's job takes nvidia-smi's readings, and the CPU's does not",
  async () => {
    const mock = scratch('nvidia-smi', '#!/bin/sh\necho 100; echo "[N/A]"; echo 300; exec sleep 60\n')
    fs.chmodSync(mock, 0o755)
    vi.stubEnv('PATH', `${path.dirname(mock)}${path.delimiter}${process.env.PATH}`)
    using meter = new Meter()
    vi.unstubAllEnvs()
    const on = (provider) => meter.read({ usedDevice: async () => ({ provider }) })
    await vi.waitFor(async () => {
      const { seconds, energy } = await on('cuda')
      expect([energy.source, (3.6e6 * energy.kwh) / seconds]).toEqual(['nvml', expect.closeTo(200, -1)])
    })
    expect((await on('cpu')).energy.source).not.toBe('nvml')
  }
)

test('a meter that ends at once harms nobody', () => {
  const meter = new URL('../../src/core/energy/meter.ts', import.meta.url)
  const script = `const { Meter } = await import('${meter}'); new Meter()[Symbol.dispose](); setTimeout(() => console.log('alive'), 200)`
  // In a process group of its own, and with no nvidia-smi in reach.
  expect(
    spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      detached: true,
      encoding: 'utf8',
      env: { ...process.env, PATH: '' }
    }).stdout
  ).toBe('alive\n')
})

test("a round records its energy with the user's factors", async () => {
  const [project, env] = [await projectWith(CORPUS), { ...process.env, TROPONYM_CONFIG: scratch('config') }]
  const json = (...args) => JSON.parse(run([...args, '--json'], { env }).stdout)
  expect(json('carbon', '--pue', 2, '--intensity', 0.1)).toEqual({ overhead: 1.5, pue: 2, intensity: 0.1 })
  expect(run(['carbon', '--pue', 0.5], { env }).stderr).toContain('--pue: Too small')
  const { energy } = json('train', project.file, '--system', 'ims')
  expect(energy.co2eKg / energy.kwh).toBeCloseTo(0.3)
  expect(energy.measured).toBe(energy.source === 'rapl')
  expect(json('rounds', project.file)[0].energy).toEqual(energy)
})

test('a forecast knows a budget from a whole schedule', async () => {
  const project = await projectWith(CORPUS)
  await train(project, { system: 'mfs' }, new Job())
  const seconds = (minutes) => forecastTraining(project, { system: 'cross-encoder', options: { minutes } }).seconds
  expect([seconds(0.1), seconds(60) > 6, forecastTraining(project, {}).seconds]).toEqual([6, true, 0])
})
