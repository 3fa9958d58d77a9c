// Prodigy tasks. Offsets are Python's, so code points. Only an accepted task is reviewed; any other's spans are guesses.
import { byStart } from '../../corpus/sentence';
import { isObject, objectsAt, shown, withKeys, type JsonObject, type JsonRecord } from '../json';
import { jsonCodec, spanOf, textAt } from '../json-standoff';
import { scoreOf, unreadKey } from '../span-shapes';
import { failInMetadata } from '../standoff';

/** Who answered a task, and when. A model's guesses must not stand under that. */
const UNSIGNED = { _annotator_id: undefined, _session_id: undefined, _timestamp: undefined };

const READ_KEYS = ['spans', 'tokens', 'relations', 'versions'];
/** The interfaces in which a person answers about the whole text. Any spans there are only highlights. */
const WHOLE_TEXT_VIEWS = ['classification', 'choice', 'text', 'text_input', 'html', 'diff', 'compare'];

export const prodigy = jsonCodec<JsonObject>({
  name: 'prodigy',
  unit: 'code-points',
  hasOneUnit: true,
  marksGuesses: true,
  isAnswered: (record) => answerOf(record, failInMetadata) !== '',
  decode(record, fail) {
    const answer = answerOf(record, fail);
    const isClassified = answer !== '' && isClassification(record);
    const isAccepted = answer === 'accept' && !isClassified;
    // A yes to one span in a binary task says nothing about the rest of the text.
    const isWhole = isAccepted && record._is_binary !== true && record._view_id !== 'ner';
    const spans = objectsAt(record, 'spans', fail).map((raw) => {
      const extra = answer === 'reject' || answerOf(raw, fail) === 'reject' ? 'rejected spans' : undefined;
      const span = spanOf(raw, [raw.start, raw.end, raw.label, raw.text], fail, !isAccepted, extra);
      return isAccepted ? span : { ...span, confidence: scoreOf(raw) };
    });
    const unread = isWhole && Array.isArray(record.spans) ? undefined : unreadKey(record, READ_KEYS, spans);
    const isScored = spans.some(({ confidence }) => confidence !== undefined);
    return {
      text: textAt(record, 'text', fail),
      spans,
      unread,
      isClassified,
      reviewed: unread || isClassified || isScored ? false : isWhole || undefined,
      tokens: objectsAt(record, 'tokens', fail).map(({ start, end }) => ({
        start: start as number,
        end: end as number,
      })),
      extras: objectsAt(record, 'relations', fail).map(({ label }) => ({ kind: 'relations', detail: shown(label) })),
    };
  },
  encode(record, content) {
    const tokens = content.tokens();
    const isSameTokens = content.isIntact && (record.tokens as unknown[] | undefined)?.length === tokens.length;
    let next = 0;
    const spans = content.spans
      .filter(({ extra, isGuess }) => extra !== 'rejected spans' && !(extra && isGuess && content.reviewed === true))
      .sort(byStart)
      .map(({ raw, start, end, label, confidence }) => {
        while (next < tokens.length - 1 && tokens[next].end <= start) next++;
        let last = next;
        while (tokens[last + 1]?.start < end) last++;
        return withKeys(raw, {
          start,
          end,
          token_start: next,
          token_end: last,
          label,
          score: confidence ?? raw?.score,
        });
      });
    // A relation may join bare tokens, which have no label.
    const stands = (side: unknown): boolean =>
      !isObject(side) ||
      !side.label ||
      spans.some(({ start, end, label }) => start === side.start && end === side.end && label === side.label);
    return {
      ...record,
      ...(content.isPredicted && UNSIGNED),
      tokens: isSameTokens
        ? record.tokens
        : tokens.map(({ text, start, end }, id) => ({ text, start, end, id, ws: tokens[id + 1]?.start > end })),
      spans,
      relations: isSameTokens
        ? (record.relations as JsonObject[] | undefined)?.filter(
            (each) => stands(each.head_span) && stands(each.child_span),
          )
        : undefined,
      _is_binary: undefined,
      _view_id:
        record._view_id === 'ner' || (content.reviewed === true && WHOLE_TEXT_VIEWS.includes(shown(record._view_id)))
          ? 'ner_manual'
          : record._view_id,
      answer: content.reviewed === true ? 'accept' : undefined,
    };
  },
});

function isClassification({ _view_id: view, spans, tokens, label, accept }: JsonObject): boolean {
  if (WHOLE_TEXT_VIEWS.includes(shown(view))) return true;
  const showsSpans =
    /^(ner|spans|pos|relations)/.test(shown(view)) ||
    Array.isArray(tokens) ||
    (Array.isArray(spans) && spans.length > 0);
  return !showsSpans && (typeof label === 'string' || Array.isArray(accept));
}

/** A task or a span may have no answer. One that was not understood would turn its labels into guesses. */
function answerOf({ answer }: JsonObject, fail: JsonRecord['fail']): string {
  const text = shown(answer ?? '')
    .trim()
    .toLowerCase();
  const isKnown = ['', 'accept', 'reject', 'ignore'].includes(text);
  return isKnown ? text : fail(`"answer" must be accept, reject or ignore, not "${shown(answer)}"`);
}
