const STYLES = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-opacity',
  'stroke-dasharray',
  'opacity',
  'font-size',
  'font-weight'
]
/** About 300 dots an inch at the size on screen. */
const PNG_SCALE = 3

/** A file that needs no style sheet, in the light colours whatever the window's are, since it is meant for paper. */
export function asSvg(chart: SVGSVGElement): string {
  const [holder, copy] = [document.createElement('div'), chart.cloneNode(true) as SVGSVGElement]
  holder.className = 'chart on-paper'
  document.body.appendChild(holder).append(copy)
  const elements = [copy, ...copy.querySelectorAll('*:not(title)')]
  const styles = elements.map((element) => STYLES.map((name) => getComputedStyle(element).getPropertyValue(name)))
  elements.forEach((element, index) => {
    for (const name of ['class', 'style', 'role', 'tabindex']) element.removeAttribute(name)
    STYLES.forEach((name, at) => element.setAttribute(name, styles[index]![at]!))
  })
  copy.setAttribute('font-family', 'system-ui, Helvetica, Arial, sans-serif')
  copy.setAttribute('viewBox', `0 0 ${chart.width.baseVal.value} ${chart.height.baseVal.value}`)
  holder.remove()
  return new XMLSerializer().serializeToString(copy)
}

export async function asPng(chart: SVGSVGElement): Promise<Uint8Array> {
  const image = new Image()
  image.src = URL.createObjectURL(new Blob([asSvg(chart)], { type: 'image/svg+xml' }))
  await image.decode()
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE)
  const context = canvas.getContext('2d')!
  context.fillStyle = 'white'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.drawImage(image, 0, 0, canvas.width, canvas.height)
  URL.revokeObjectURL(image.src)
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())
}
