/** Markup that is safe as it stands. Anything else that enters a template is escaped. */
export class Html {
  readonly source: string

  constructor(source: string) {
    this.source = source
  }
}

export type Content = Html | string | number | null | false | undefined | Content[]

function render(content: Content): string {
  if (Array.isArray(content)) return content.map(render).join('')
  if (content instanceof Html) return content.source
  return content === null || content === false || content === undefined
    ? ''
    : String(content).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
}

export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, index) => part + render(values[index])).join(''))

/** A header that starts with # heads a column of numbers. */
export function table(headers: string[], rows: Content[][]): Html {
  const kind = (column: number) => (headers[column]!.startsWith('#') ? 'number' : 'text')
  const head = headers.map((header, column) => html`<th class="${kind(column)}">${header.replace(/^#/, '')}</th>`)
  const body = rows.map(
    (cells) =>
      html`<tr>
        ${cells.map((cell, column) => html`<td class="${kind(column)}" dir="auto">${cell}</td>`)}
      </tr>`
  )
  return html`<table>
    <thead>
      <tr>
        ${head}
      </tr>
    </thead>
    <tbody>
      ${body}
    </tbody>
  </table>`
}
