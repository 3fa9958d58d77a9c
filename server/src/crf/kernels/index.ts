export { LATTICE_COUNT, MATRIX_COUNT, setBatch, setLattice, setModel } from './buffers';
export { prepareBans, prepareTransitions, scoreSentence, setSharpness } from './scores';
export { regret, viterbi } from './viterbi';
export { forwardBackward, stepProbability } from './marginals';
export { addStateGradient, collectTransitionGradient, demandMargins, differentiate } from './gradient';
export { stepStates, stepTransitions } from './adagrad';
export { revertRecords, subtractRecords } from './changes';
export { pruneRows } from './pruning';
export {
  addMultiple,
  clear,
  descend,
  dotWithTwo,
  finishGradient,
  keepDownhill,
  multiplyEach,
  otherResult,
} from './long-vectors';
