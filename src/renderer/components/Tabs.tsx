interface Props<Name extends string> {
  label: string
  names: readonly Name[]
  current: string
  titleOf?(name: Name): string
  onOpen(name: Name): void
}

export function Tabs<Name extends string>({ label, names, current, titleOf = String, onOpen }: Props<Name>) {
  return (
    <nav className="tabs" aria-label={label}>
      {names.map((name) => (
        <button key={name} aria-current={name === current ? 'page' : undefined} onClick={() => onOpen(name)}>
          {titleOf(name)}
        </button>
      ))}
    </nav>
  )
}
