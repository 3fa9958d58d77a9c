// Gathers the sentences of a format with one sentence, or one token, a row into the documents that its rows name.
import type { CorpusDocument, Passage } from './document';

/** A longer document is passed on in parts, so that memory stays flat. */
export const MOST_PASSAGES = 5000;

export interface RowIdentity extends Pick<CorpusDocument, 'id' | 'fields'> {
  /** Its number in its document. One that does not rise opens another document with the same id. */
  index?: number;
}

/** A row with an id is a document, and the next rows with that id are its further sentences. */
export async function* byDocument(
  runs: AsyncIterable<CorpusDocument>,
  identify: (passage: Passage, run: CorpusDocument) => RowIdentity,
): AsyncGenerator<CorpusDocument> {
  let open: CorpusDocument | undefined;
  let lastIndex = -1;
  for await (const run of runs) {
    for (const passage of run.passages) {
      const { id, fields, index } = identify(passage, run);
      const isSame = open?.id === id && (index === undefined || index > lastIndex);
      lastIndex = index ?? -1;
      if (open && isSame && open.passages.length < MOST_PASSAGES) {
        open.passages.push(passage);
        continue;
      }
      if (open) yield closed(open);
      const passages = [passage];
      open =
        id === undefined
          ? { ...run, passages }
          : { ...run, id, fields, passages, isRun: false, ...(isSame && { isContinued: true }) };
    }
    if (!open?.isRun) continue;
    yield open;
    open = undefined;
  }
  if (open) yield closed(open);
}

function closed(document: CorpusDocument): CorpusDocument {
  if (!document.isRun) document.passages.at(-1)!.ending = '';
  return document;
}
