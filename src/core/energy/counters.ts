// The hardware's own readings. Each counter gives the joules since it was started, or undefined if it has none.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { mean, sum } from 'd3'

export interface Counter {
  joules(): number | undefined
  stop(): void
}

/** A package's counter wraps after some minutes at full load, so it is read far more often. */
const RAPL_MILLISECONDS = 5000

/** The processor's packages, whatever runs on them. Most systems let only root read them. */
export function raplCounter(root = '/sys/class/powercap'): Counter {
  const read = (zone: string, name: string) => fs.readFileSync(path.join(root, zone, name), 'utf8')
  let zones: { zone: string; range: number; last: number; used: number }[] = []
  try {
    zones = fs
      .readdirSync(root)
      .filter((zone) => /^intel-rapl:\d+$/.test(zone) && read(zone, 'name').startsWith('package'))
      .map((zone) => ({
        zone,
        range: Number(read(zone, 'max_energy_range_uj')),
        last: Number(read(zone, 'energy_uj')),
        used: 0
      }))
  } catch {
    // There is none, or it is not ours to read.
  }
  function joules(): number | undefined {
    for (const one of zones) {
      const now = Number(read(one.zone, 'energy_uj'))
      one.used += (now - one.last + one.range) % one.range
      one.last = now
    }
    // In a virtual machine the counters may stand still.
    return sum(zones, ({ used }) => used) / 1e6 || undefined
  }
  const timer = setInterval(joules, RAPL_MILLISECONDS).unref()
  return { joules, stop: () => clearInterval(timer) }
}

/** The first NVIDIA card, by NVML's readings through nvidia-smi. They come at even intervals, also while our thread is blocked. */
export function nvmlCounter(): Counter {
  const [start, watts] = [performance.now(), [] as number[]]
  const child = spawn(
    'nvidia-smi',
    ['--id=0', '--query-gpu=power.draw', '--format=csv,noheader,nounits', '--loop-ms=250'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true
    }
  )
  child.on('error', () => {})
  createInterface({ input: child.stdout }).on('line', (line) => watts.push(parseFloat(line)))
  return {
    joules: () => ((mean(watts) ?? 0) * (performance.now() - start)) / 1000 || undefined,
    // A child that did not start has no id, and killing it would hit our whole process group.
    stop: () => void (child.pid && child.kill())
  }
}
