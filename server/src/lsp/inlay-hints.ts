import { InlayHintKind, type InlayHint, type InlayHintParams } from 'vscode-languageserver';
import { compare } from '../corpus/changes';
import { viewOf } from '../workspace';
import type { ServerContext } from './server-context';
import { printable } from './wording';

export function inlayHints({ workspace }: ServerContext, { textDocument, range }: InlayHintParams): InlayHint[] {
  const member = workspace.member(textDocument.uri);
  const { marks = [], boundaries = [] } = member ? viewOf(member, range) : {};
  return [...marks.flatMap((mark) => mark.captions), ...boundaries.map((position) => ({ position, text: '¦' }))]
    .filter(({ position }) => compare(range.start, position) <= 0 && compare(position, range.end) <= 0)
    .map(({ position, text }) => ({ position, label: printable(text), kind: InlayHintKind.Type, paddingLeft: true }));
}
