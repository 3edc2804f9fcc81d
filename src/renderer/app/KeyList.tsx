import { Dialog } from '../components/Dialog.tsx'

const KEYS: Record<string, [keys: string, what: string][]> = {
  Review: [
    ['Enter', 'Confirm the tag and go on. It never confirms a prediction.'],
    ['1 … 59', 'Pick that sense. Type both digits of a long number.'],
    ['Shift + number', 'Add a sense to your pick, or take it out'],
    ['↓ ↑', 'Next and previous item, with no judgement (also J, K)'],
    ['F', 'Flag'],
    ['N', 'Note'],
    ['C', 'Set one of your own categories'],
    ['T', "Change the target's words or lemma, or add a target"],
    ['S', 'Open the similar uses after a correction'],
    ['B', 'Blind mode on or off'],
    ['/', 'Find a sense by its gloss']
  ],
  Concordance: [
    ['↓ ↑', 'Move; with Shift, select on the way'],
    ['Space', 'Select the line'],
    ['Ctrl + A', 'Select every line'],
    ['Enter', 'Open the line in Review']
  ],
  Everywhere: [
    ['Ctrl + Z', 'Undo; with Shift, redo'],
    ['Ctrl + Enter', 'Retrain'],
    ['Ctrl + 1 … 8', 'Go to a screen'],
    ['Alt + ← →', 'Back and forward'],
    ['Tab, Enter', 'Reach any number or mark, and open its sentences'],
    ['Esc', 'Close a dialog or a message']
  ]
}

export function KeyList({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keys" isWide onClose={onClose}>
      <div className="key-list">
        {Object.entries(KEYS).map(([place, keys]) => (
          <section key={place}>
            <h3>{place}</h3>
            <dl>
              {keys.map(([key, what]) => (
                <div key={key}>
                  <dt>
                    <kbd>{key}</kbd>
                  </dt>
                  <dd>{what}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  )
}
