// The only way that pages make elements. A string becomes a text node, so text from a corpus is never parsed.
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;

export function html(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLElement {
  const element = html('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', onClick);
  return element;
}

export function section(title: string, lead: string, ...children: Child[]): HTMLElement {
  return html(
    'section',
    { 'aria-label': title },
    html('h2', {}, title),
    html('p', { class: 'lead' }, lead),
    ...children,
  );
}

/** Each row starts with its heading. A wide table scrolls by itself. */
export function table(className: string, columns: Child[], rows: [heading: Child, cells: Node[]][]): HTMLElement {
  const head = columns.map((column) => html('th', { scope: 'col' }, html('span', {}, column)));
  const body = rows.map(([heading, cells]) => html('tr', {}, html('th', { scope: 'row' }, heading), ...cells));
  const content = [html('thead', {}, html('tr', {}, ...head)), html('tbody', {}, ...body)];
  return html('div', { class: 'scroll' }, html('table', { class: className }, ...content));
}

/** `share` runs from 0 to 1. */
export function bar(share: number, color?: string): HTMLElement {
  return html('span', { class: 'bar', '--share': share, ...(color && { '--color': color }) });
}

export function percent(share: number, digits = 0): string {
  return `${(100 * share).toFixed(digits)}%`;
}

function fill<Type extends HTMLElement | SVGElement>(element: Type, attributes: Attributes, children: Child[]): Type {
  for (const [name, value] of Object.entries(attributes)) {
    // The content policy forbids style attributes, but not variables that a script sets.
    if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}
