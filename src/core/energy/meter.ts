import type { Device } from '../nn/devices.ts'
import { preferences } from '../preferences.ts'
import { type Energy, energyOf, estimatedEnergy, JOULES_PER_KWH } from './carbon.ts'
import { nvmlCounter, raplCounter } from './counters.ts'

/** A job's time and energy, from the meter's making on. */
export class Meter {
  readonly #start = performance.now()
  readonly #processor = process.cpuUsage()
  readonly #counters = { nvml: nvmlCounter(), rapl: raplCounter() }

  /** The GPU's counter goes for a job on a GPU, and the processor's for any other. */
  async read(job: { usedDevice(): Promise<Device> | undefined }): Promise<{ seconds: number; energy: Energy }> {
    const source = ((await job.usedDevice())?.provider ?? 'cpu') === 'cpu' ? 'rapl' : 'nvml'
    const [joules, { user, system }, { carbon }] = [
      this.#counters[source].joules(),
      process.cpuUsage(this.#processor),
      preferences()
    ]
    return {
      seconds: (performance.now() - this.#start) / 1000,
      energy: joules
        ? energyOf(joules / JOULES_PER_KWH, source, carbon)
        : estimatedEnergy((user + system) / 1e6, carbon)
    }
  }

  [Symbol.dispose](): void {
    for (const counter of Object.values(this.#counters)) counter.stop()
  }
}
