"""Print CRFsuite's marginals for each token of the sentences that it was trained on."""
import json
import sys

import pycrfsuite

with open(sys.argv[1]) as file:
    sentences = json.load(file)
trainer = pycrfsuite.Trainer(verbose=False)
trainer.set_params({"c2": 1, "epsilon": 1e-9, "delta": 1e-9, "feature.possible_states": True, "feature.possible_transitions": True})
for items in sentences:
    trainer.append([attributes for _, attributes in items], [label for label, _ in items])
trainer.train(sys.argv[2])
tagger = pycrfsuite.Tagger()
tagger.open(sys.argv[2])
marginals = []
for items in sentences:
    tagger.set([attributes for _, attributes in items])
    marginals += [{label: tagger.marginal(label, k) for label in tagger.labels()} for k in range(len(items))]
print(json.dumps(marginals))
