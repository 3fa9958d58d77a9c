/** A field of the source's records. As an answer for the id, the empty name stands for none. */
export interface FieldChoice {
  name: string;
  /** Its place among the fields. */
  position: number;
  /** Its first values, shortened. */
  preview: string[];
}

/** Stops work that has written nothing yet. The request is sent again with the parameter that it needs. */
export class Unanswered extends Error {
  constructor(
    readonly needs: 'assumeReviewed' | 'role' | 'again' | 'replace' | 'textFields' | 'idField',
    question: string,
    readonly fields?: FieldChoice[],
  ) {
    super(question);
  }
}
