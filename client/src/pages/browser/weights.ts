// What the model has learned: transition weights and its strongest features.
import type { ProjectReport } from '../../../../server/src/protocol';
import { bar, html, section } from './dom';
import { matrix } from './errors';
import { colorOf, labelChip } from './page';

export function transitionWeights({ transitions }: ProjectReport): HTMLElement {
  const sources = [...new Set(transitions.map(({ from }) => from))];
  const targets = [...new Set(transitions.map(({ to }) => to))];
  const weights = new Map(transitions.map(({ from, to, weight }) => [`${from} → ${to}`, weight]));
  const largest = transitions.reduce((most, { weight }) => Math.max(most, Math.abs(weight ?? 0)), Number.EPSILON);
  const draw = (pair: string): HTMLElement => {
    const weight = weights.get(pair) ?? null;
    if (weight === null) return html('td', { class: 'quiet', title: `${pair} is impossible` }, '·');
    const look = { class: weight < 0 ? 'wrong' : 'right', '--heat': Math.abs(weight) / largest };
    return html('td', { ...look, title: `${pair}: ${signed(weight, 2)}` }, signed(weight, 1));
  };
  return section(
    'Transition weights',
    'From the row’s state to the column’s. Positive weights favour the step, and a dot forbids it.',
    matrix(
      targets,
      sources.map((from) => [from, targets.map((to) => draw(`${from} → ${to}`))]),
    ),
  );
}

export function topFeatures({ topFeatures, labels }: ProjectReport): HTMLElement {
  const largest = Math.max(...topFeatures.flatMap(({ features }) => features.map(({ weight }) => Math.abs(weight))));
  const lists = topFeatures.map(({ label, features }) => {
    const items = features.map(({ feature, weight }) =>
      html(
        'li',
        {},
        html('span', { title: feature }, feature),
        bar(Math.abs(weight) / (largest || 1), colorOf(label, labels)),
        html('span', { class: 'quiet' }, signed(weight, 2)),
      ),
    );
    return html('div', {}, html('h3', {}, labelChip(label, labels)), html('ol', {}, ...items));
  });
  return section('Top features', 'What speaks most for each label.', html('div', { class: 'features' }, ...lists));
}

function signed(weight: number, digits: number): string {
  const text = Math.abs(weight).toFixed(digits);
  return weight < 0 && Number(text) > 0 ? `−${text}` : text;
}
