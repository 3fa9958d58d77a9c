import type { Hover, HoverParams } from 'vscode-languageserver';
import type { PlacedSentence } from '../corpus/format';
import { Gap, isLabel } from '../corpus/gap';
import { spanAt } from '../corpus/labelling';
import { guessKey } from '../corpus/running/opinions';
import { TagsFormat } from '../corpus/running/tags';
import { contains, onTokens, type Span } from '../corpus/sentence';
import type { Task } from '../corpus/task';
import { APPLY_LABEL } from '../protocol/commands';
import type { Explanation } from '../tagger/decode/reading';
import { anchorOf, rangeOfPlace, tokenAt, type LabelIntent, type MemberFile } from '../workspace';
import type { ServerContext } from './server-context';
import { codeSpan, escapeMarkdown, nameOf, percent, quote, shorten } from './wording';

const MOST_LABELS = 4;
const MOST_OTHER_EDGES = 3;
const MOST_FEATURES = 4;
const BAR_WIDTH = 12;
/** An empty header takes no room, and a hover has little. */
const TABLE_HEAD = ['| | | | |', '|:--|:--|--:|:--|'];

export function hover(server: ServerContext, { textDocument, position }: HoverParams): Hover | null {
  const member = server.workspace.member(textDocument.uri);
  const selection = member && !member.project.misfit(member) && tokenAt(member.content, position);
  if (!selection) return null;
  const { sentence, start: token } = selection;
  const explanation = member.adviser.explain(sentence, token);
  const place = member.content.locate(sentence)[token];
  const range = rangeOfPlace(place.cell ? { ...place, start: 0, end: member.content.lines[place.line].length } : place);
  const answer = (parts: string[]): Hover => ({
    contents: { kind: 'markdown', value: parts.filter((part) => part !== '').join('\n\n') },
    range,
  });
  const fromElsewhere = otherGuesses(member, sentence, token);
  if (!explanation) return fromElsewhere === '' ? null : answer([fromElsewhere]);
  const link = (text: string, span: Span): string => {
    if (!server.options.commandLinks || member.role === 'guest') return escapeMarkdown(text);
    return `[${escapeMarkdown(text)}](${commandUri({ ...anchorOf(member.uri!, member.content, { ...span, sentence }), label: span.label })})`;
  };
  const parts =
    member.content.format.spelling.task === 'segment'
      ? segmentParts(member, sentence, token, explanation, link)
      : [
          heading(member, sentence, token, explanation),
          table(sentence, explanation, link),
          otherEdges(sentence, explanation, link),
          evidence(explanation),
        ];
  return answer([fromElsewhere, ...parts]);
}

/** What each other model said of the token, the newest first. A score is shown as given, since it may be no probability. */
function otherGuesses({ content: { format, lines } }: MemberFile, sentence: PlacedSentence, token: number): string {
  if (!sentence.opinion || !(format instanceof TagsFormat)) return '';
  const read = format.readLine(lines, sentence.line)!;
  const { bounds } = format.tokenize(read);
  const said = read.marked.opinions!.toReversed().flatMap((opinion) => {
    const guess = onTokens(opinion, bounds).spans.find((span) => contains(span, token));
    if (!guess) return [];
    const score = guess.score === undefined ? '' : `, with a score of ${Number(guess.score.toPrecision(3))}`;
    return `From ${escapeMarkdown(shorten(opinion.source))}: ${describeSpan(sentence, guess, format.task)}${score}.`;
  });
  return said.join('  \n');
}

function describeSpan(sentence: PlacedSentence, span: Span, task: Task): string {
  return `**${escapeMarkdown(nameOf(span, task))}** for ${escapeMarkdown(quote(sentence, span))}`;
}

type Link = (text: string, span: Span) => string;

function heading(member: MemberFile, sentence: PlacedSentence, token: number, { best }: Explanation): string {
  const { task } = member.content.format.spelling;
  const describe = (span: Span): string => describeSpan(sentence, span, task);
  const opinion = `${describe(best)}, with ${percent(best.confidence)} confidence.`;
  const [known, guess] = [spanAt(sentence.spans, token), spanAt(sentence.guesses, token)];
  if (known) return `Labelled ${describe(known)}.  \n${modelSays(member, 'this label')} ${opinion}`;
  // Another model's guess has been named already, with its source.
  const isOwn = guess && !sentence.opinion?.spans.some((span) => guessKey(span) === guessKey(guess));
  const speaker = member.adviser.weighsOpinion(sentence) ? "Counting the other model's answer, the model" : 'The model';
  return `${isOwn ? `Guessed ${describe(guess)}.  \n` : ''}${speaker} suggests ${opinion}`;
}

/** A model repeats what it was trained on, so its agreement with a label must not pass for a second opinion. */
function modelSays({ isLearned }: MemberFile, label: string): string {
  return isLearned ? `The model has been trained on ${label}, and now says` : 'The model says';
}

function table(sentence: PlacedSentence, { marginals }: Explanation, link: Link): string {
  const rows = marginals
    .filter(({ probability }, rank) => rank < 2 || (rank < MOST_LABELS && probability >= 0.001))
    .map(({ label, probability, span }) =>
      row(link(label, span), probability, span.end - span.start > 1 ? escapeMarkdown(quote(sentence, span)) : ''),
    );
  return [...TABLE_HEAD, ...rows].join('\n');
}

function row(name: string, probability: number, note: string): string {
  const filled = Math.round(probability * BAR_WIDTH);
  return `| ${name}&ensp; | \`${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)}\` | &ensp;${percent(probability)}&ensp; | ${note} |`;
}

/** A segmentation is shown as gaps and words, never as tags. */
function segmentParts(
  member: MemberFile,
  sentence: PlacedSentence,
  token: number,
  explanation: Explanation,
  link: Link,
): string[] {
  const { best, alternatives, boundaries } = explanation;
  const tokens = sentence.columns[0];
  const gaps = [token, token + 1]
    .filter((at) => at > 0 && at < tokens.length && sentence.gaps?.[at] !== Gap.Space)
    .map((at) => row(`Boundary at ${escapeMarkdown(`${tokens[at - 1]}|${tokens[at]}`)}`, boundaries[at - token], ''));
  const words = [best, ...alternatives]
    .slice(0, MOST_LABELS)
    .map((span) => row(`Word ${link(quote(sentence, span), span)}`, span.confidence, ''));
  const isLabelled = sentence.gaps?.slice(token, token + 2).some(isLabel) ?? spanAt(sentence.spans, token);
  const [answer, rival] = best.start === token ? ['a boundary', 'a join'] : ['a join', 'a boundary'];
  const reasons =
    token > 0 ? evidence({ ...explanation, best: { ...best, label: `${answer} before ${tokens[token]}` }, rival }) : '';
  return [
    isLabelled ? `${modelSays(member, 'your marks here')}:` : '',
    [...TABLE_HEAD, ...gaps, ...words].join('\n'),
    reasons,
  ];
}

function otherEdges(sentence: PlacedSentence, { alternatives, marginals }: Explanation, link: Link): string {
  const others = alternatives.filter((span) => span.confidence >= 0.02 && !marginals.some((row) => row.span === span));
  const links = others
    .slice(0, MOST_OTHER_EDGES)
    .map((span) => `${link(`${span.label} ${quote(sentence, span)}`, span)} ${percent(span.confidence)}`);
  return links.length > 0 ? `Other edges: ${links.join(' · ')}` : '';
}

function evidence({ evidence: all, best, rival }: Explanation): string {
  const list = (items: Explanation['evidence']): string =>
    items
      .slice(0, MOST_FEATURES)
      .map(
        ({ feature, weight }) =>
          `${codeSpan(shorten(feature.replace(/_B-\d+/g, '‹start›').replace(/_B\+\d+/g, '‹end›')))} *${weight > 0 ? '+' : '−'}${Math.abs(weight).toFixed(2)}*`,
      )
      .join(' · ') || 'nothing';
  if (rival === undefined) return '';
  const [favouring, opposing] = [
    all.filter(({ weight }) => weight >= 0.005),
    all.filter(({ weight }) => weight <= -0.005).reverse(),
  ];
  return `**For** ${escapeMarkdown(best.label)}: ${list(favouring)}  \n**Against**, for ${escapeMarkdown(rival)}: ${list(opposing)}`;
}

function commandUri(intent: LabelIntent): string {
  // VS Code decodes the query twice, so a % in the text must not look like an escape. Brackets would end the link.
  const json = JSON.stringify([intent]).replace(/[%()]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  return `command:${APPLY_LABEL}?${encodeURIComponent(json)}`;
}
