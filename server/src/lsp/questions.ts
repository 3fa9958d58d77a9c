import { basename } from 'node:path';
import { EncodingError } from '../host/text';
import type { Question } from '../protocol/exchange';
import { Unanswered } from '../workspace';

/** The result of work that makes working files, or the question that stopped it. */
export async function orQuestion<Result>(
  work: Promise<Result>,
  { encoding = 'UTF-8' }: { encoding?: string },
): Promise<Result | Question> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Unanswered) return { needs: error.needs, question: error.message, fields: error.fields };
    if (!(error instanceof EncodingError)) throw error;
    const name = error.file ? basename(error.file) : 'This';
    const fact = error.actual ? `is ${error.actual} text, not ${encoding}` : `is not ${encoding} text`;
    return { needs: 'encoding', question: `${name} ${fact}. Which encoding is it in?` };
  }
}
