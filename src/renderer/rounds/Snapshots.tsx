import type { Snapshot } from '../../core/project/snapshots.ts'
import { attempt, store, useStore } from '../app/calls.ts'
import { go, setScope } from '../app/route.ts'
import { Form } from '../components/Field.tsx'
import { type Column, Table } from '../components/Table.tsx'

function remove(name: string): void {
  if (!confirm(`Delete the snapshot “${name}”? Today's tags stay as they are.`)) return
  setScope({ snapshot: undefined })
  void attempt(() => store.deleteSnapshot(name))
}

export function Snapshots() {
  const { data: snapshots = [] } = useStore('snapshots')
  const columns: Column<Snapshot>[] = [
    {
      header: 'name',
      fills: 100,
      value: ({ name }) => name,
      open: ({ name }) => {
        setScope({ snapshot: name, round: undefined })
        go('overview')
      }
    },
    { header: 'taken', value: ({ time }) => time.slice(0, 10) },
    { header: 'round', value: ({ round }) => round },
    {
      header: 'action',
      show: ({ name }) => (
        <button className="link" onClick={() => remove(name)}>
          delete
        </button>
      )
    }
  ]
  return (
    <Table
      title="Snapshots"
      columns={columns}
      rows={snapshots}
      empty="A snapshot freezes today's tags and round under a name, so that a paper's figures can be had again."
    >
      <Form onSubmit={(text) => attempt(() => store.takeSnapshot(text('name')))}>
        <input name="name" required aria-label="The snapshot's name" placeholder="Name" />
        <button>Take a snapshot</button>
      </Form>
    </Table>
  )
}
