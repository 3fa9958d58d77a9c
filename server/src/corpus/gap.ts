// A segmentation of running text is a fact about each gap between two characters.

export enum Gap {
  Unknown,
  Boundary,
  Join,
  /** A boundary that is only a written guess. */
  Guess,
  /** White space or the edge of the line: a boundary that nobody had to label. */
  Space,
}

export function isKnownBoundary(gap: Gap): boolean {
  return gap === Gap.Boundary || gap === Gap.Space;
}

export function isOpen(gap: Gap): boolean {
  return gap === Gap.Unknown || gap === Gap.Guess;
}

export function isLabel(gap: Gap): boolean {
  return gap === Gap.Boundary || gap === Gap.Join;
}
