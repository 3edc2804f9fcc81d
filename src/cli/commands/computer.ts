import { type Command, Option } from '@commander-js/extra-typings'
import { CarbonFactors } from '../../core/energy/carbon.ts'
import { chooseDevice, probeAll } from '../../core/nn/devices.ts'
import { installCuda } from '../../core/nn/cuda.ts'
import { preferences, setPreferences } from '../../core/preferences.ts'
import { parseWith } from '../../core/systems/options.ts'
import { decimal, DEVICE_NAMES, sizeOnDisk } from '../../core/wording.ts'
import { command } from '../options.ts'
import { columns, print, terminalJob } from '../output.ts'
import { cacheSize, clearCache } from '../../core/cache.ts'

export function computer(program: Command): void {
  command(program, 'carbon', 'shows or sets the factors that turn energy into CO₂e')
    .option('--overhead <number>', "the whole computer's energy as a multiple of what is measured")
    .option('--pue <number>', "the building's energy as a multiple of the computer's")
    .option('--intensity <number>', "the grid's kg of CO₂e per kWh")
    .action(({ json, ...given }) => {
      const carbon = parseWith(CarbonFactors, { ...preferences().carbon, ...given }, 'carbon')
      if (Object.keys(given).length > 0) setPreferences({ carbon })
      print({ json }, carbon, () => Object.entries(carbon).map(([name, value]) => `${name} ${value}`))
    })

  command(program, 'devices', 'tries each provider that onnxruntime offers here')
    .addOption(new Option('--install <provider>', 'downloads it first').choices(['cuda'] as const))
    .action(async (options) => {
      if (options.install) await installCuda(terminalJob())
      const [probes, chosen] = [await probeAll(), await chooseDevice()]
      print(
        options,
        probes.map((probe) => ({ ...probe, chosen: probe.provider === chosen.provider })),
        () => [
          ...columns(
            ['device', 'works', 'GFLOP/s', ''],
            probes.map(({ provider, works, gigaflops, advice }) => [
              provider,
              works ? 'yes' : 'no',
              decimal(gigaflops, 0),
              advice ?? ''
            ])
          ),
          `auto takes ${DEVICE_NAMES[chosen.provider]}. ${chosen.reason}`
        ]
      )
    })

  command(program, 'cache', 'tells where the downloads and vectors lie, and their size')
    .option('--clear', 'deletes them first; all can be made again')
    .action((options) => {
      if (options.clear) clearCache()
      const cache = cacheSize()
      print(options, cache, () => [`${cache.folder} holds ${sizeOnDisk(cache.bytes)}.`])
    })
}
