// The dashboard's entry point, and its headline figures.
import { counted, type Evaluation, type Example, type ProjectReport } from '../../../../server/src/protocol';
import { examplesOf } from '../messages';
import { bar, html, type Child } from './dom';
import { confusionMatrix, exampleList, labelScores } from './errors';
import { startPage } from './page';
import { learningCurve, reliabilityPlot } from './plots';
import { topFeatures, transitionWeights } from './weights';

const TOO_LITTLE = 'Too little is reviewed to score the model. Review more sentences, then refresh.';
const RUNS = 'so the folds hold runs of sentences. New documents may score lower.';
const DEALT: Record<Evaluation['dealt'], string> = {
  documents: 'The folds hold whole documents.',
  runs: `The files mark no documents, ${RUNS}`,
  'runs within documents': `Too few documents are labelled, ${RUNS}`,
};

startPage<ProjectReport>('Dashboard', (report) => {
  const { evaluation, labels } = report;
  const places = examplesOf(report);
  const scores = evaluation
    ? [
        headline(evaluation),
        evaluation.duplicateCount > 0 && duplicates(evaluation, places),
        learningCurve(evaluation),
        reliabilityPlot(evaluation),
        labelScores(evaluation, labels),
        confusionMatrix(evaluation, labels, places),
      ]
    : [figure('Score', 'No score yet', '', html('p', {}, TOO_LITTLE))];
  return [
    html(
      'div',
      { class: 'cards' },
      progress(report),
      ...scores,
      report.transitions.length > 0 && transitionWeights(report),
      report.topFeatures.length > 0 && topFeatures(report),
    ),
  ];
});

function progress({ progress: { sentences, reviewed, tokens, reviewedTokens } }: ProjectReport): HTMLElement {
  return figure(
    'Progress',
    reviewed.toLocaleString(),
    `of ${counted(sentences, 'sentence')} reviewed`,
    bar(reviewed / (sentences || 1)),
    html('p', { class: 'quiet' }, `${reviewedTokens.toLocaleString()} of ${counted(tokens, 'token')}`),
  );
}

function headline({ f1, interval, precision, recall, method, folds, dealt, sentences }: Evaluation): HTMLElement {
  const scored = counted(sentences, 'sentence');
  const source =
    method === 'test files'
      ? `From ${scored} in the test files, which are never trained on.`
      : `From ${folds ? `${folds}-fold ` : ''}cross-validation on ${scored}, each scored by a model that never saw it. ${DEALT[dealt]}`;
  return figure(
    'Score',
    `F1 ${f1.toFixed(1)}`,
    `95% interval ${interval[0].toFixed(1)} to ${interval[1].toFixed(1)}`,
    html('p', {}, `Precision ${precision.toFixed(1)}, recall ${recall.toFixed(1)}`),
    html('p', { class: 'quiet' }, source),
  );
}

function duplicates({ duplicates, duplicateCount }: Evaluation, places: Example[]): HTMLElement {
  const warning = `The training files also hold ${counted(duplicateCount, 'test sentence')}, left out of these scores.`;
  return html('details', { class: 'notice' }, html('summary', {}, warning), exampleList(duplicates, places));
}

function figure(name: string, value: string, unit: string, ...notes: Child[]): HTMLElement {
  const line = html('p', { class: 'figure' }, html('strong', {}, value), ' ', unit);
  return html('section', { 'aria-label': name }, line, ...notes);
}
