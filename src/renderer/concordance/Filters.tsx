import { useQuery } from '@tanstack/react-query'
import { normalLemma } from '../../core/lexicon/lexicon.ts'
import { FLAGS } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { queryOf } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { asOptions, Choice, TextBox } from '../components/Field.tsx'
import { senseText } from '../components/Sense.tsx'
import { SplitChoice } from '../components/Split.tsx'

/** The senses of the selection's lemma, if it has one. */
function useSenses({ lemma, pos }: Selection) {
  const { parts } = useSummary()
  const entry = {
    lemma: normalLemma(lemma ?? ''),
    pos: pos ?? (parts.includes('verb') ? 'verb' : (parts[0] ?? 'verb'))
  }
  return useQuery({ ...queryOf('store', 'senses', entry), enabled: Boolean(lemma) }).data ?? []
}

export function Filters({ selection, onChange }: { selection: Selection; onChange(selection: Selection): void }) {
  const { annotators, parts } = useSummary()
  const senses = useSenses(selection).map((sense) => [sense.id, senseText(sense)] as const)
  const { where = {} } = selection
  const set = (changes: Selection) => onChange({ ...selection, ...changes })
  const without = (...facets: string[]) =>
    Object.fromEntries(Object.entries(where).filter(([facet]) => !facets.includes(facet)))
  const menus: Record<string, readonly (readonly [string, string])[]> = {
    ...(senses.length > 0 && { tag: senses, predicted: senses }),
    result: asOptions(['wrong', 'right', 'unanswered', 'untagged']),
    status: asOptions(['gold', 'judged', 'flagged', 'disputed', 'untagged', 'unresolved']),
    flag: Object.entries(FLAGS),
    ...(annotators.length > 0 && { annotator: asOptions(annotators) })
  }
  const single = (facet: string) => (typeof where[facet] === 'string' ? where[facet] : undefined)
  const pills: [text: string | false | undefined, removal: Selection][] = [
    ...Object.entries(where)
      .filter(([facet]) => !menus[facet] || single(facet) === undefined)
      .map(([facet, value]): [string, Selection] => [
        `${facet.replace('field:', '')}: ${[value].flat().join(' or ') || '(none)'}`,
        { where: without(facet) }
      ]),
    [selection.rows && counted(selection.rows.length, 'chosen sentence'), { rows: undefined }],
    [selection.round !== undefined && `round ${selection.round}`, { round: undefined }],
    [selection.snapshot && `snapshot ${selection.snapshot}`, { snapshot: undefined }],
    [selection.polysemous && 'polysemous only', { polysemous: undefined }],
    [selection.without && `without ${selection.without.join(', ')}`, { without: undefined }],
    [!selection.against && selection.split === 'test' && 'tags by gold and blind judgements', { against: 'all' }]
  ]
  return (
    <div className="bar filters">
      <TextBox
        label="Lemma"
        size={10}
        value={selection.lemma}
        onChange={(lemma) => set({ lemma, where: without('tag', 'predicted', 'sense') })}
      />
      <TextBox label="Text" value={selection.text} onChange={(text) => set({ text })} />
      {parts.length > 1 && (
        <Choice
          label="Part of speech"
          value={selection.pos}
          none="all words"
          options={asOptions(parts)}
          onChange={(pos) => set({ pos })}
        />
      )}
      <SplitChoice
        value={selection.split}

        onChange={(split) => set({ split })}
      />
      {Object.entries(menus).map(([facet, options]) => (
        <Choice
          key={facet}
          label={facet}
          value={single(facet)}
          none={`any ${facet === 'predicted' ? 'prediction' : facet}`}
          options={options.map(([value, text]) => [value, options === senses ? `${facet} ${text}` : text])}
          onChange={(value) => set({ where: value ? { ...where, [facet]: value } : without(facet) })}
        />
      ))}
      {pills.map(
        ([text, removal]) =>
          text && (
            <span key={text} className="pill">
              <span className="clipped">{text}</span>
              <button className="quiet" aria-label={`Remove the filter ${text}`} onClick={() => set(removal)}>
                ✕
              </button>
            </span>
          )
      )}
    </div>
  )
}
