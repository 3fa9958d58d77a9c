// The other tools, each installed on first use. A change to a list needs a new name, or the old install is kept.
import { condaEnvironment, pipEnvironment } from '../../scripts/editor/programs';

export const libraries = () =>
  condaEnvironment(
    'interop-2',
    ['python=3.12', 'spacy=3.8', 'seqeval', 'conllu', 'pytorch-cpu', 'transformers=5', 'datasets=5', 'accelerate'],
    'bin/spacy',
  );

export const labelStudio = () => pipEnvironment('label-studio-1.23.2', '3.11', ['label-studio==1.23.2']);

// doccano sets no upper limit on these, and its pandas, environs and gunicorn do not load with later ones.
export const doccano = () =>
  pipEnvironment('doccano-1.8.4', '3.11', ['doccano==1.8.4', 'numpy<2', 'marshmallow<4', 'setuptools<81']);
