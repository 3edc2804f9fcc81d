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

const STYLE = new Html(`
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #1c2026 }
  h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccd } h3 { margin: 1.75rem 0 .5rem }
  table { border-collapse: collapse; margin: .5rem 0 } th, td { padding: .25rem .6rem; text-align: start; vertical-align: top; border-bottom: 1px solid #e4e6ea }
  .number { text-align: end; font-variant-numeric: tabular-nums; white-space: nowrap } small { color: #59616c } svg { font-size: 12px }`)

/** A page that needs nothing else, and can load nothing. */
export const page = (title: string, body: Content): string =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${title}</title>
        <style>
          ${STYLE}
        </style>
      </head>
      <body>
        ${body}
      </body>
    </html>`.source
