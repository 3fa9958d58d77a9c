// How often the dashboard's range for twice the labels holds what its score then gains.
import { CORPORA, doublingsOf } from './doublings';
import { percentile, report } from './tools';

/** The rule's constants were chosen on these alone. */
const CHOSEN_ON = ['WNUT', 'EWT', 'Resume', 'WikiGold'];

export function advice() {
  const others = [];
  for (const [name, corpus] of Object.entries(CORPORA)) {
    const doublings = doublingsOf(corpus);
    reportCoverage(name, doublings);
    if (!CHOSEN_ON.includes(name)) others.push(...doublings);
  }
  for (const method of ['cross-validation', 'test files'])
    reportCoverage(
      `Corpora that the rule was not chosen on, by ${method}`,
      others.filter(({ before }) => before.method === method),
    );
}

function reportCoverage(name, doublings) {
  const advised = doublings.filter(({ before }) => before.gainRange);
  const held = advised.filter(({ before: { f1, gainRange }, after }) => {
    const gain = after.f1 - f1;
    return gainRange[0] <= gain && gain <= gainRange[1];
  });
  const widths = advised.map(({ before: { gainRange } }) => gainRange[1] - gainRange[0]);
  const figures = [
    `held ${held.length} of ${advised.length} (${Math.round((100 * held.length) / advised.length)}%)`,
    `median width ${percentile(widths, 0.5)?.toFixed(1)}`,
    `too early ${doublings.length - advised.length}`,
  ];
  report(`${name}: the range for twice the labels`, figures.join(', '), '80%');
}
