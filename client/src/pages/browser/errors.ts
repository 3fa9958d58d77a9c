// Where the model goes wrong: scores for each label, the confusion matrix, and the sentences behind it.
import { OUTSIDE, type Evaluation, type Example, type LabelInfo } from '../../../../server/src/protocol';
import { bar, button, html, section, table } from './dom';
import { colorOf, labelChip, openPlace } from './page';

type Cell = Evaluation['confusion'][number];

export function labelScores({ labels: scores }: Evaluation, labels: LabelInfo[]): HTMLElement {
  const rows = scores.map(({ label, gold, precision, recall, f1 }): [Node, Node[]] => [
    labelChip(label, labels),
    [
      html('td', {}, gold.toLocaleString()),
      ...[precision, recall, f1].map((score) => html('td', {}, score.toFixed(1))),
      html('td', { class: 'wide' }, bar(f1 / 100, colorOf(label, labels))),
    ],
  ]);
  const columns = ['Label', 'Count', 'Precision', 'Recall', 'F1', ''];
  return section('Scores for each label', 'A rare label’s score is rough.', table('scores', columns, rows));
}

export function confusionMatrix({ confusion }: Evaluation, labels: LabelInfo[], places: Example[]): HTMLElement {
  const present = new Set(confusion.flatMap(({ gold, predicted }) => [gold, predicted]));
  const names = [...new Set([...labels.map(({ name }) => name), ...present])]
    .filter((name) => present.has(name))
    .sort((a, b) => Number(a === OUTSIDE) - Number(b === OUTSIDE));
  const hasEdges = confusion.some(({ wrongEdges }) => wrongEdges);
  const worst = Math.max(1, ...confusion.filter((cell) => !isRight(cell)).map(({ count }) => count));
  const details = html('div', { class: 'details', 'aria-live': 'polite' });

  const draw = (cell: Cell | undefined): HTMLElement => {
    if (!cell?.count) return html('td');
    const { count, examples } = cell;
    const look = isRight(cell)
      ? { class: 'right', '--heat': 0.3 }
      : { class: 'wrong', '--heat': Math.sqrt(count / worst) };
    const name = `${describe(cell)}: ${count.toLocaleString()}`;
    if (examples.length === 0) return html('td', { ...look, title: name }, count.toLocaleString());
    const show = (): void => {
      const sample = examples.length < count ? `, of which ${examples.length} are shown` : '';
      details.replaceChildren(html('h3', {}, name + sample), exampleList(examples, places));
      details.scrollIntoView({ block: 'nearest' });
    };
    return html('td', look, button({ title: name, 'aria-label': name }, show, count.toLocaleString()));
  };
  const rows = names.map((gold): [string, Node[]] => {
    const row = confusion.filter((cell) => cell.gold === gold);
    const cells = names.map((name) => row.find(({ predicted, wrongEdges }) => predicted === name && !wrongEdges));
    return [gold, [...cells, ...(hasEdges ? [row.find(({ wrongEdges }) => wrongEdges)] : [])].map(draw)];
  });
  return section(
    'Confusion',
    'Rows are your labels, and columns the model’s. Click a count for its sentences.',
    matrix([...names, ...(hasEdges ? ['Edges'] : [])], rows),
    details,
  );
}

/** Many columns fit only with their headings on end. */
export function matrix(columns: string[], rows: [string, Node[]][]): HTMLElement {
  return table(columns.join('').length > 36 ? 'matrix dense' : 'matrix', ['', ...columns], rows);
}

export function exampleList(examples: Example[], places: Example[]): HTMLElement {
  const items = examples.map((example) => {
    const { uri, range, before, text, after } = example;
    const place = `${decodeURIComponent(uri.slice(uri.lastIndexOf('/') + 1))}:${range.start.line + 1}`;
    const content = [before, ' ', html('mark', {}, text), ' ', after, ' ', html('span', { class: 'quiet' }, place)];
    return html(
      'li',
      {},
      button({}, () => openPlace(places.indexOf(example)), ...content),
    );
  });
  return html('ul', { class: 'examples' }, ...items);
}

function isRight({ gold, predicted, wrongEdges }: Cell): boolean {
  return gold === predicted && !wrongEdges;
}

function describe(cell: Cell): string {
  const { gold, predicted, wrongEdges } = cell;
  if (wrongEdges) return `${gold} with the wrong edges`;
  if (isRight(cell)) return `${gold} found`;
  return predicted === OUTSIDE ? `${gold} missed` : `${gold} taken for ${predicted}`;
}
