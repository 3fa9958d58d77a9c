export { extract } from './extract';
export { find, findAll, placeAll, touched } from './table';
