// Whether corrections teach, and how long a retraining takes. It needs the step "verbs" of accuracy.ts.
import { median, range } from 'd3'
import { sentenceKey } from '../src/core/fingerprint.ts'
import { judge } from '../src/core/project/judge.ts'
import { Project } from '../src/core/project/project.ts'
import { seeded } from '../src/core/random.ts'
import { Space } from '../src/core/views/space.ts'
import { exported, fresh, runSteps, show, timed, trained, troponym, written } from './harness.ts'

// The sentences were written for this benchmark. The sense is that of a dye that runs.
const RARE = 'run%2:38:08::'
const TAUGHT = ['dye', 'ink', 'paint', 'mascara', 'colour'].flatMap((stuff) => [
  `The ${stuff} [ran] in the rain.`,
  `Her ${stuff} [ran] as soon as it got wet.`,
  `Cheap ${stuff} [runs] in hot water.`,
  `The red ${stuff} had [run] and left stains.`
])
const SIMILAR = ['varnish', 'make-up', 'blue pigment', 'print', 'eyeliner'].flatMap((stuff) => [
  `The ${stuff} [ran] when water fell on it.`,
  `This ${stuff} will [run] in the wash.`
])
const OTHERS = [
  'The boy [ran] across the yard to his mother.',
  'She [runs] a bakery with her sister.',
  'He [ran] for governor twice.',
  'The road [runs] along the coast for ten miles.',
  'The engine [runs] smoothly now.',
  'They [ran] up the stairs two at a time.',
  'Who [runs] this company?',
  'A fence [runs] from the barn to the river.',
  'She is [running] for the senate.',
  'The children [ran] around the field.'
]

function record(marked: string, id: string) {
  const [start, end] = [marked.indexOf('['), marked.indexOf(']') - 1]
  return { id, text: marked.replace(/[[\]]/g, ''), spans: [[start, end]], lemma: 'run' }
}

async function teachRareSense(name: string, project: string): Promise<void> {
  const groups = { taught: TAUGHT, similar: SIMILAR, other: OTHERS }
  await troponym(
    'import',
    project,
    written(
      'run.jsonl',
      Object.entries(groups).flatMap(([group, texts]) => texts.map((text, index) => record(text, `${group}${index}`)))
    )
  )
  // A sense that no model would choose here shows that it is the corrections that teach.
  for (const sense of [RARE, (await troponym('senses', 'run', '--pos', 'verb'))[20].id]) {
    const senses = async (group: string) =>
      (await exported(project, '--lemma', 'run'))
        .filter(({ id }) => id.startsWith(group))
        .map(({ prediction }) => prediction!.sense)
    await troponym('train', project)
    const [similarBefore, othersBefore] = [await senses('similar'), await senses('other')]
    await troponym(
      'judge',
      project,
      '--file',
      written(
        'taught.key',
        TAUGHT.map((_, index) => `taught${index} ${sense}`)
      )
    )
    await troponym('train', project)
    const count = (all: string[]) => all.filter((one) => one === sense).length
    const inCorpus = (await exported(project, '--lemma', 'run')).filter(({ gold }) => gold.length > 0)
    const kept = (await senses('other')).filter((one, index) => one === othersBefore[index]).length
    show(name, {
      sense,
      inCorpus: `${count(inCorpus.flatMap(({ gold }) => gold))} of ${inCorpus.length}`,
      similarBefore: count(similarBefore),
      similarAfter: count(await senses('similar')),
      othersUnchanged: kept
    })
    await troponym('undo', project)
  }
}

await runSteps({
  async 'rare-sense'() {
    await teachRareSense('a rare sense, with SemCor', await fresh('rare', trained('verbs')))
    await teachRareSense('a rare sense, with nothing else', await fresh('rare'))
  },

  async retraining() {
    const project = await fresh('retraining', trained('verbs'))
    const errors: { id: string; lemma: string; prediction: { sense: string } }[] = [
      ...(await troponym('queue', project, 'errors', '--limit', 40)),
      ...(await troponym('queue', project, 'errors', '--lemma', 'be', '--limit', 8))
    ]
    const before = await exported(project)
    await troponym(
      'judge',
      project,
      '--file',
      written(
        'corrections.key',
        errors.map(({ id, prediction }) => `${id} ${prediction.sense}`)
      )
    )
    const { seconds, megabytes } = await timed('train', project)
    const touched = new Set(errors.map(({ lemma }) => lemma))
    const moved = (await exported(project)).filter(
      ({ lemma, prediction }, index) =>
        !touched.has(lemma) && JSON.stringify(prediction) !== JSON.stringify(before[index]!.prediction)
    )
    show('retraining', {
      corrections: errors.length,
      verbs: touched.size,
      seconds,
      megabytes,
      changedInOtherVerbs: moved.length
    })
  },

  async preview() {
    using project = new Project(await fresh('preview', trained('verbs')))
    // SemCor's uses of "be", the commonest verb, stand in for untagged text.
    project.revise(() => project.sql("UPDATE items SET gold = '[]' WHERE lemma = 'be' AND row % 2").run())
    const [space, times] = [new Space(project), [] as number[]]
    const untagged = project
      .items()
      .of({ lemma: 'be', pos: 'verb' })
      .filter(({ tag }) => tag.length === 0)
    // Review has asked for the nearest uses, and so loaded the model, before the first key is pressed.
    await space.nearest(untagged[0]!.row)
    for (const { row } of untagged.slice(0, 10)) {
      const start = performance.now()
      judge(project, 'simulated', [[row, { senses: ['2'] }]])
      await space.preview(row)
      times.push(performance.now() - start)
    }
    await space.close()
    show('preview', { untagged: untagged.length, median: median(times), slowest: Math.max(...times) })
  },

  async half() {
    const records = await exported(trained('verbs'), '--split', 'test')
    for (const seed of range(1, 4)) {
      const isJudged = ({ text }: { text: string }) => seeded('half', seed, sentenceKey(text))() < 0.5
      const project = await fresh('half', trained('verbs'))
      // Splits are by document and the halves share documents, so no command can do this: each sentence of the judged
      // half moves into a train document of its own, without its gold.
      using opened = new Project(project)
      opened.revise(() => {
        for (const { id } of records.filter(isJudged)) {
          const { lastInsertRowid } = opened
            .sql("INSERT INTO documents (name, dataset, split) VALUES (?, 'half', 'train')")
            .run(id)
          opened
            .sql('UPDATE sentences SET document = ? WHERE id = (SELECT sentence FROM items WHERE id = ?)')
            .run(lastInsertRowid, id)
          opened.sql("UPDATE items SET gold = '[]' WHERE id = ?").run(id)
        }
      })
      const before = await troponym('evaluate', project)
      await troponym(
        'judge',
        project,
        '--file',
        written(
          'half.key',
          records.filter(isJudged).map(({ id, gold }) => `${id} ${gold.join(' ')}`)
        )
      )
      await troponym('train', project)
      const after = await troponym('evaluate', project)
      show(`half, seed ${seed}`, { items: after.items, before: before.f1, after: after.f1, gain: after.f1 - before.f1 })
    }
  }
})
