// A pipe can be read only once, so what was read to tell its format is kept for its reader.
import { streamText } from './text';

interface Peeked {
  first: Promise<IteratorResult<string>>;
  rest: AsyncGenerator<string>;
}

const peeked: Map<string, Peeked> = new Map();

export async function peek(path: string, encoding?: string): Promise<string> {
  if (!peeked.has(path)) {
    const rest = streamText(path, encoding);
    peeked.set(path, { first: rest.next(), rest });
  }
  try {
    return (await peeked.get(path)!.first).value ?? '';
  } catch (error) {
    peeked.delete(path);
    throw error;
  }
}

/** The whole text, if its start has been looked at. */
export function afterPeek(path: string): AsyncGenerator<string> | undefined {
  const pipe = peeked.get(path);
  peeked.delete(path);
  return pipe && replay(pipe);
}

async function* replay({ first, rest }: Peeked): AsyncGenerator<string> {
  try {
    const { done, value } = await first;
    if (!done) yield value;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
