// The learning curve and the reliability plot.
import { counted, type Evaluation } from '../../../../server/src/protocol';
import { percent, section, svg } from './dom';

const [WIDTH, HEIGHT] = [440, 220];
const MARGIN = { left: 46, right: 18, top: 10, bottom: 38 };
/** Gains in F1 from twice the labels. */
const [CLEAR_GAIN, SMALL_GAIN] = [2, 0.5];
const ODDS = 'at least 4 times in 5';
const SIGNED: Intl.NumberFormatOptions = {
  signDisplay: 'exceptZero',
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
};

interface Axis {
  title: string;
  ticks: number[];
}

type Scale = (value: number) => number;

export function learningCurve({ curve, gainRange }: Evaluation): HTMLElement {
  const title = 'Is more labelling worth it?';
  if (curve.length < 2) return section(title, verdict(undefined));
  const scores = curve.flatMap(({ f1, interval }) => [f1, ...interval]);
  const across = { title: 'Training sentences', ticks: ticks(0, Math.max(...curve.map((point) => point.sentences))) };
  const up = { title: 'F1', ticks: ticks(Math.min(95, ...scores), Math.max(...scores)) };
  const picture = plot('Learning curve', across, up, (x, y) => {
    const line = (score: (point: Evaluation['curve'][number]) => number): string[] =>
      curve.map((point) => `${x(point.sentences)},${y(score(point))}`);
    const band = [...line(({ interval }) => interval[0]), ...line(({ interval }) => interval[1]).reverse()];
    return [
      svg('polygon', { class: 'band', points: band.join(' ') }),
      svg('polyline', { class: 'series', points: line(({ f1 }) => f1).join(' ') }),
      ...curve.map(({ sentences, f1 }) =>
        dot(x(sentences), y(f1), 3.5, `F1 ${f1.toFixed(1)} from ${counted(sentences, 'sentence')}`),
      ),
    ];
  });
  return section(title, verdict(gainRange), picture);
}

export function reliabilityPlot({ reliability, calibrationError }: Evaluation): HTMLElement {
  const bins = reliability.filter(({ count }) => count > 0);
  const most = Math.max(...bins.map(({ count }) => count));
  const axis = (title: string): Axis => ({ title, ticks: ticks(0, 100) });
  const picture = plot('Reliability plot', axis('Confidence, %'), axis('Right, %'), (x, y) => [
    svg('line', { class: 'ideal', x1: x(0), y1: y(0), x2: x(100), y2: y(100) }),
    ...bins.map(({ confidence, accuracy, count }) => {
      const note = `${counted(count, 'suggestion')} at ${percent(confidence)}: ${percent(accuracy)} right`;
      return dot(x(100 * confidence), y(100 * accuracy), 2.5 + 6.5 * Math.sqrt(count / most), note);
    }),
  ]);
  const lead = `It is off by ${(100 * calibrationError).toFixed(1)} points on average. Dots below the line are too sure.`;
  return section('Can the confidence be trusted?', lead, picture);
}

function verdict(range: Evaluation['gainRange']): string {
  if (!range) return 'It is too early to tell. Review more sentences, then refresh.';
  if (range[1] < SMALL_GAIN) return `Hardly: twice the labels would add less than ${SMALL_GAIN} to F1, ${ODDS}.`;
  const [least, most] = range.map((gain) => gain.toLocaleString(undefined, SIGNED));
  return `${answerOf(range)}: twice the labels would change F1 by ${least} to ${most}, ${ODDS}.`;
}

function answerOf([least, most]: [number, number]): string {
  if (most < CLEAR_GAIN) return 'A little at most';
  if (least > 0) return 'Yes';
  return (least + most) / 2 < SMALL_GAIN ? 'Perhaps' : 'Probably';
}

function plot(name: string, across: Axis, up: Axis, marks: (x: Scale, y: Scale) => SVGElement[]): SVGElement {
  const [left, right, top, bottom] = [MARGIN.left, WIDTH - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  return svg(
    'svg',
    { class: 'plot', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': name },
    ...up.ticks.flatMap((tick) => [
      svg('line', { class: 'grid', x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg('text', { class: 'end', x: left - 6, y: y(tick) + 4 }, tick.toLocaleString()),
    ]),
    ...across.ticks.map((tick) => svg('text', { x: x(tick), y: bottom + 16 }, tick.toLocaleString())),
    svg('text', { x: (left + right) / 2, y: HEIGHT - 4 }, across.title),
    svg('text', { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, up.title),
    ...marks(x, y),
  );
}

function dot(cx: number, cy: number, r: number, note: string): SVGElement {
  return svg('circle', { class: 'dot', cx, cy, r }, svg('title', {}, note));
}

function scale({ ticks }: Axis, from: number, to: number): Scale {
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

/** About five round whole numbers that cover the range. */
function ticks(low: number, high: number): number[] {
  const rough = Math.max(1, (high - low) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(2, Math.ceil(high / step) - first + 1) }, (_, k) => (first + k) * step);
}
