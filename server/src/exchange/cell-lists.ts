// A list in one cell of a table.

/** A string as Python or JSON writes it, or a bare value. NumPy puts no commas between them. */
const ITEM = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,'"]+)/gs;
const LIST = /^\[\s*(?:(?:['"]|-?\d+[\s,\]]|None|null).*)?\]$|^\[-?\d+\]$/s;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U([\da-f]{8})|(.))/gs;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

export function isList(cell: string): boolean {
  const text = cell.trim();
  // A sentence may start and end with a bracket too.
  return LIST.test(text) && [...text.slice(1, -1).matchAll(ITEM)].every(([, , , bare]) => !bare || isValue(bare));
}

/** The items of a Python or JSON list, or else the words between spaces. */
export function itemsOf(cell: string): string[] {
  if (!isList(cell)) return cell.match(/[^ \t\r\n]+/g) ?? [];
  return [...cell.trim().slice(1, -1).matchAll(ITEM)].map(([, single, double, bare]) =>
    bare ? bare.replace(/^(None|null)$/, '') : unescaped(single ?? double),
  );
}

/** Tags may also be joined by commas. */
export function tagsIn(cell: string): string[] {
  const isJoined = !isList(cell) && /^[^\s,]+(, ?[^\s,]+)+$/.test(cell.trim());
  return isJoined ? cell.trim().split(/, ?/) : itemsOf(cell);
}

function isValue(bare: string): boolean {
  return /^(-?\d+|None|null)$/.test(bare);
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, byte, unit, point, sign) => {
    if (sign) return CONTROLS[sign] ?? sign;
    const code = parseInt(byte ?? unit ?? point, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}
