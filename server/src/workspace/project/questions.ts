/** Stops work that has written nothing yet. The request is sent again with the parameter that it needs. */
export class Unanswered extends Error {
  constructor(
    readonly needs: 'assumeReviewed' | 'role' | 'again' | 'replace',
    question: string,
  ) {
    super(question);
  }
}
