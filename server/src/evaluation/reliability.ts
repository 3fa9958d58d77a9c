export interface ReliabilityBin {
  /** The mean confidence of the bin's predictions. */
  confidence: number;
  /** The share of them that were right. */
  accuracy: number;
  count: number;
}

/** Compares confidence with accuracy, in bins of equal width. */
export class Reliability {
  private readonly sums: { confidence: number; correct: number; count: number }[];

  constructor(binCount: number = 10) {
    this.sums = Array.from({ length: binCount }, () => ({ confidence: 0, correct: 0, count: 0 }));
  }

  add(confidence: number, isCorrect: boolean): void {
    const sum = this.sums[Math.min(this.sums.length - 1, Math.floor(confidence * this.sums.length))];
    sum.confidence += confidence;
    sum.correct += Number(isCorrect);
    sum.count++;
  }

  /** The bins that are not empty. */
  get bins(): ReliabilityBin[] {
    return this.sums
      .filter(({ count }) => count > 0)
      .map(({ confidence, correct, count }) => ({ confidence: confidence / count, accuracy: correct / count, count }));
  }

  /** Expected calibration error: the gap between confidence and accuracy, with each bin weighted by its size. */
  get calibrationError(): number {
    const gap = this.sums.reduce((total, { confidence, correct }) => total + Math.abs(confidence - correct), 0);
    return gap / (this.sums.reduce((total, { count }) => total + count, 0) || 1);
  }
}
