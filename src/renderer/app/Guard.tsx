import { Component, type ReactNode } from 'react'
import { Empty } from '../components/Empty.tsx'

/** Without it, a screen that fails would blank the whole window. */
export class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error) {
    return { error }
  }

  override render() {
    if (!this.state.error) return this.props.children
    return (
      <Empty title="This cannot be shown">
        <p>The project is damaged here, or Troponym has a fault: {this.state.error.message}</p>
        <p>Nothing that was saved is lost. Try another screen, or File ▸ Backups.</p>
      </Empty>
    )
  }
}
