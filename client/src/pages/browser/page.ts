// The frame that both pages share: a heading, Refresh, and the line to the extension.
import type { LabelInfo } from '../../../../server/src/protocol';
import type { PageMessage, PageState } from '../messages';
import { button, html, type Child } from './dom';

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };

const extension = acquireVsCodeApi();

export function startPage<Data>(title: string, render: (data: Data) => Child[]): void {
  window.addEventListener('message', ({ data: state }: MessageEvent<PageState<Data>>) => {
    const { subject, isBusy, data, notice } = state;
    const refresh = button(
      { class: 'action', 'aria-disabled': String(isBusy) },
      () => extension.postMessage({ kind: 'refresh' }),
      isBusy ? 'Working…' : 'Refresh',
    );
    const hadFocus = document.activeElement?.matches('.action');
    document.body.replaceChildren(
      html('header', {}, html('h1', {}, title), html('span', { class: 'quiet' }, subject), refresh),
      html(
        'main',
        { 'aria-busy': String(isBusy) },
        notice && html('p', { class: 'notice', role: 'status' }, notice),
        ...(data ? render(data) : []),
      ),
    );
    if (hadFocus) refresh.focus();
  });
  extension.postMessage({ kind: 'ready' });
}

export function openPlace(place: number): void {
  extension.postMessage({ kind: 'open', place });
}

export function colorOf(label: string, labels: LabelInfo[]): string {
  return labels.find(({ name }) => name === label)?.color ?? '#888888';
}

/** A name after a dot of its label's colour. */
export function labelChip(label: string, labels: LabelInfo[], name = label): HTMLElement {
  return html('span', { class: 'chip', '--color': colorOf(label, labels) }, name);
}
