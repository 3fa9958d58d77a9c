// "Explain Sentence": a column for each token and a row for each state.
import { counted, type SentenceLattice } from '../../../../server/src/protocol';
import type { Explanation } from '../messages';
import { button, html, percent, svg } from './dom';
import { colorOf, labelChip, openPlace, startPage } from './page';

const ROW = 22;
const CELL = { width: 36, height: 18 };
const COLUMN = { least: 56, most: 150, perCharacter: 8 };
/** With more states than this, those that never reach `LIKELY` start hidden. */
const FEW_STATES = 10;
const LIKELY = 0.01;

let showsAll = false;

startPage<Explanation>('Explain Sentence', (lattice) => {
  const { states, marginals, path, pathProbability, cursor } = lattice;
  const all = states.map((_, state) => state);
  const mass = all.map((state) => marginals.reduce((sum, row) => sum + row[state], 0));
  // The rows that the path uses most then share the first screen.
  if (states.length > FEW_STATES) all.sort((a, b) => mass[b] - mass[a]);
  const likely = all.filter(
    (state) => states.length <= FEW_STATES || path.includes(state) || marginals.some((row) => row[state] >= LIKELY),
  );
  const picture = html('div', { class: 'lattice', tabindex: 0 });
  const draw = (): void => picture.replaceChildren(...drawLattice(lattice, showsAll ? all : likely));
  const toggle = html('input', { type: 'checkbox', ...(showsAll && { checked: '' }) });
  toggle.addEventListener('change', () => {
    showsAll = !showsAll;
    draw();
  });
  draw();
  requestAnimationFrame(() =>
    picture.querySelectorAll('.tokens button')[cursor]?.scrollIntoView({ block: 'nearest', inline: 'center' }),
  );
  const chance = pathProbability < 0.001 ? 'less than 0.1%' : percent(pathProbability, 1);
  const hidden = all.length - likely.length;
  return [
    html('p', {}, 'The best path through the sentence has a probability of ', html('strong', {}, chance), '.'),
    path.length < lattice.sentenceLength && html('p', {}, describeCut(lattice)),
    hidden > 0 &&
      html('label', {}, toggle, ` Show ${counted(hidden, 'more state')}, below ${percent(LIKELY)} throughout`),
    picture,
    html(
      'p',
      { class: 'quiet' },
      'A cell is the probability of that state at that token, in percent. The wider a grey line, the likelier its ' +
        'two states together. The framed cells are the best path. A token with ✓ is labelled in the file.',
    ),
  ];
});

function describeCut({ tokens, firstToken, sentenceLength }: SentenceLattice): string {
  const [first, last] = [firstToken + 1, firstToken + tokens.length].map((token) => token.toLocaleString());
  return `Of its ${counted(sentenceLength, 'token')}, ${first} to ${last} are shown. Move the cursor and refresh to see others.`;
}

/** The four parts of a grid whose headings stay in view: corner, tokens, states and cells. */
function drawLattice(lattice: SentenceLattice, rows: number[]): Element[] {
  const { tokens, states, labels } = lattice;
  const widths = tokens.map(({ text }) =>
    Math.min(COLUMN.most, Math.max(COLUMN.least, COLUMN.perCharacter * (text.length + 2))),
  );
  const headings = tokens.map(({ text, isKnown }, token) =>
    button({ title: text, '--width': `${widths[token]}px` }, () => openPlace(token), isKnown && '✓ ', text),
  );
  const names = rows.map((state) => labelChip(states[state].label, labels, states[state].name));
  return [
    html('div', { class: 'corner' }),
    html('div', { class: 'tokens' }, ...headings),
    html('div', { class: 'states', '--row': `${ROW}px` }, ...names),
    drawCells(lattice, rows, widths),
  ];
}

function drawCells(lattice: SentenceLattice, rows: number[], widths: number[]): SVGElement {
  const { tokens, states, labels, marginals, edges, path } = lattice;
  let width = 0;
  const centres = widths.map((column) => (width += column) - column / 2);
  const y = (state: number): number => (rows.indexOf(state) + 0.5) * ROW;
  const link = (token: number, from: number, to: number): string => {
    const [left, right] = [centres[token - 1] + CELL.width / 2, centres[token] - CELL.width / 2];
    const middle = (left + right) / 2;
    return `M${left} ${y(from)}C${middle} ${y(from)} ${middle} ${y(to)} ${right} ${y(to)}`;
  };
  const pairs = edges
    .filter(({ token, from, to }) => token > 0 && rows.includes(from) && rows.includes(to))
    .map(({ token, from, to, probability }) =>
      svg(
        'path',
        { class: 'edge', d: link(token, from, to), 'stroke-width': 0.75 + 10 * probability },
        svg('title', {}, `${states[from].name} → ${states[to].name}: ${percent(probability, 1)}`),
      ),
    );
  const cell = (token: number, state: number): SVGElement => {
    const probability = marginals[token][state];
    return svg(
      'g',
      {
        class: path[token] === state ? 'cell best' : 'cell',
        transform: `translate(${centres[token]} ${y(state)})`,
        '--heat': Math.sqrt(probability).toFixed(3),
        '--color': colorOf(states[state].label, labels),
      },
      svg('title', {}, `${tokens[token].text} as ${states[state].name}: ${percent(probability, 1)}`),
      svg('rect', { x: -CELL.width / 2, y: -CELL.height / 2, rx: 4, ...CELL }),
      probability >= LIKELY && svg('text', { y: 4 }, (100 * probability).toFixed(0)),
    );
  };
  const best = path.slice(1).map((state, previous) => link(previous + 1, path[previous], state));
  const summary = tokens.map(({ text }, token) => `${text} ${states[path[token]].name}`).join(', ');
  return svg(
    'svg',
    { width, height: rows.length * ROW, role: 'img', 'aria-label': `Best path: ${summary}` },
    svg('g', {}, ...pairs),
    svg('path', { class: 'path', d: best.join('') }),
    ...tokens.map((_, token) => svg('g', {}, ...rows.map((state) => cell(token, state)))),
  );
}
