import { z } from 'zod'

export const CarbonFactors = z.object({
  /** The whole computer's energy as a multiple of what is measured. */
  overhead: z.coerce.number().min(1).max(10).default(1.5),
  /** The building's energy as a multiple of the computer's. */
  pue: z.coerce.number().min(1).max(10).default(1.2),
  /** Of the grid, in kg of CO₂e per kWh. The default is Taiwan's. */
  intensity: z.coerce.number().min(0).max(5).default(0.474)
})
export type CarbonFactors = z.infer<typeof CarbonFactors>

const HIGHEST_OVERHEAD = 1.85

export interface Energy {
  kwh: number
  co2eKg: number
  /** False for an estimate from processor time. */
  measured: boolean
  source: 'nvml' | 'rapl' | 'processor time'
  /** For the measured energy alone, and with the highest overhead. */
  co2eKgBounds: [lower: number, upper: number]
  factors: CarbonFactors
}

export function energyOf(kwh: number, source: Energy['source'], factors: CarbonFactors): Energy {
  const { overhead, pue, intensity } = factors
  return {
    kwh,
    co2eKg: kwh * overhead * pue * intensity,
    measured: source !== 'processor time',
    source,
    co2eKgBounds: [kwh * intensity, kwh * Math.max(overhead, HIGHEST_OVERHEAD) * pue * intensity],
    factors
  }
}

/** A busy core of a workstation, with its share of what the processor draws besides. */
const WATTS_PER_CORE = 10
export const JOULES_PER_KWH = 3.6e6

export const estimatedEnergy = (coreSeconds: number, factors: CarbonFactors): Energy =>
  energyOf((WATTS_PER_CORE * coreSeconds) / JOULES_PER_KWH, 'processor time', factors)
